#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rdmad::kernel {

using Bytes = std::span<const uint8_t>;

// The fixed part at the start of a payload. Copied, because netlink aligns to four bytes only.
template <typename T>
std::optional<T> load(Bytes bytes)
{
    if (bytes.size() < sizeof(T))
        return std::nullopt;
    T value;
    std::memcpy(&value, bytes.data(), sizeof value);
    return value;
}

// A run of attributes. Unlike nla_parse(), it keeps repeated types and those newer than our headers.
class Attributes {
public:
    explicit Attributes(Bytes bytes = {});

    std::optional<Bytes> find(int type) const;
    Attributes nested(int type) const { return Attributes{find(type).value_or(Bytes{})}; }
    // Every attribute of that type, each as a nest.
    std::vector<Attributes> all(int type) const;

    template <typename T>
    std::optional<T> get(int type) const
    {
        return load<T>(find(type).value_or(Bytes{}));
    }
    std::string_view raw_text(int type) const;
    // Made printable.
    std::string text(int type) const;

private:
    std::vector<std::pair<int, Bytes>> attributes_;
};

} // namespace rdmad::kernel
