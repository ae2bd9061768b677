#include "kernel/netlink_attributes.hpp"

#include "base/text.hpp"

#include <netlink/attr.h>

namespace rdmad::kernel {

Attributes::Attributes(Bytes bytes)
{
    int remaining = static_cast<int>(bytes.size());
    for (const auto* attribute = reinterpret_cast<const nlattr*>(bytes.data());
         nla_ok(attribute, remaining) != 0; attribute = nla_next(attribute, &remaining))
        attributes_.emplace_back(nla_type(attribute), Bytes{static_cast<const uint8_t*>(nla_data(attribute)),
                                                            static_cast<size_t>(nla_len(attribute))});
}

std::optional<Bytes> Attributes::find(int type) const
{
    for (const auto& [each, payload] : attributes_)
        if (each == type)
            return payload;
    return std::nullopt;
}

std::vector<Attributes> Attributes::all(int type) const
{
    std::vector<Attributes> found;
    for (const auto& [each, payload] : attributes_)
        if (each == type)
            found.emplace_back(payload);
    return found;
}

std::string_view Attributes::raw_text(int type) const
{
    const Bytes payload = find(type).value_or(Bytes{});
    const std::string_view text{reinterpret_cast<const char*>(payload.data()), payload.size()};
    return text.substr(0, text.find('\0'));
}

std::string Attributes::text(int type) const
{
    return printable(raw_text(type));
}

} // namespace rdmad::kernel
