#include "model/gid.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <cstring>

#include <arpa/inet.h>
#include <endian.h>

namespace rdmad {
namespace {

constexpr uint64_t link_local_prefix = 0xfe80ULL << 48;
constexpr unsigned ipv4_offset_bits = 96;

uint64_t load_big_endian(const uint8_t* bytes)
{
    uint64_t value = 0;
    std::memcpy(&value, bytes, sizeof value);
    return be64toh(value);
}

} // namespace

std::optional<Gid> Gid::parse(std::string_view text)
{
    const std::string address =
        (text.find(':') == std::string_view::npos ? "::ffff:" : "") + std::string{text};
    Gid gid;
    if (inet_pton(AF_INET6, address.c_str(), gid.bytes.data()) != 1)
        return std::nullopt;
    return gid;
}

std::optional<Gid> Gid::from_address(std::span<const uint8_t> address)
{
    if (address.size() != 4 && address.size() != 16)
        return std::nullopt;
    Gid gid;
    gid.bytes[10] = gid.bytes[11] = 0xff;
    std::ranges::copy_backward(address, gid.bytes.end());
    return gid;
}

std::string Gid::text() const
{
    std::array<char, INET6_ADDRSTRLEN> buffer{};
    return inet_ntop(AF_INET6, bytes.data(), buffer.data(), buffer.size());
}

uint64_t Gid::prefix() const
{
    return load_big_endian(bytes.data());
}

uint64_t Gid::interface_id() const
{
    return load_big_endian(&bytes[8]);
}

bool Gid::is_ipv4() const
{
    return prefix() == 0 && interface_id() >> 32 == 0xffff;
}

bool Gid::is_link_local() const
{
    if (is_ipv4())
        return bytes[12] == 169 && bytes[13] == 254;
    return prefix() >> 54 == link_local_prefix >> 54;
}

bool Gid::derives_from(std::span<const uint8_t> mac) const
{
    // The two middle bytes and the universal/local bit depend on the netdev's dev_id.
    return mac.size() == 6 && prefix() == link_local_prefix && (bytes[8] | 2) == (mac[0] | 2) &&
           std::equal(&mac[1], &mac[3], &bytes[9]) && std::equal(mac.begin() + 3, mac.end(), &bytes[13]);
}

bool Gid::is_empty_slot(LinkLayer link_layer) const
{
    return interface_id() == 0 &&
           (prefix() == 0 || prefix() == link_local_prefix || link_layer == LinkLayer::infiniband);
}

std::optional<Subnet> Subnet::parse(std::string_view text)
{
    const size_t slash = text.find('/');
    const auto base = Gid::parse(text.substr(0, slash));
    const unsigned offset = text.find(':') == std::string_view::npos ? ipv4_offset_bits : 0;
    const auto bits =
        slash == std::string_view::npos ? 128 - offset : parse_number<unsigned>(text.substr(slash + 1));
    if (!base || !bits || *bits > 128 - offset)
        return std::nullopt;
    Subnet subnet;
    subnet.base_ = *base;
    subnet.bits_ = offset + *bits;
    return subnet;
}

bool Subnet::contains(const Gid& gid) const
{
    const auto agree = [](uint64_t a, uint64_t b, unsigned bits) {
        return bits == 0 || (a ^ b) >> (64 - bits) == 0;
    };
    return gid.is_ipv4() == base_.is_ipv4() && agree(gid.prefix(), base_.prefix(), std::min(bits_, 64U)) &&
           agree(gid.interface_id(), base_.interface_id(), std::max(bits_, 64U) - 64);
}

const GidEntry* find_gid(const GidTable& table, int64_t index)
{
    const auto found = std::ranges::lower_bound(table, index, {},
                                                [](const GidEntry& entry) { return int64_t{entry.index}; });
    return found != table.end() && found->index == index ? &*found : nullptr;
}

} // namespace rdmad
