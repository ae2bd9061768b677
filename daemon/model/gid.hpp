#pragma once

#include "model/types.hpp"

#include <array>
#include <span>
#include <vector>

namespace rdmad {

struct Gid {
    std::array<uint8_t, 16> bytes{};

    // An IPv4 address becomes ::ffff:a.b.c.d.
    static std::optional<Gid> parse(std::string_view text);
    // From 4 or 16 bytes.
    static std::optional<Gid> from_address(std::span<const uint8_t> address);

    bool operator==(const Gid&) const = default;
    std::string text() const;
    uint64_t prefix() const;
    uint64_t interface_id() const;
    bool is_ipv4() const;
    bool is_link_local() const;
    // Whether this is the default GID of a netdev with that MAC address.
    bool derives_from(std::span<const uint8_t> mac) const;
    // Empty slots read as zero or, on InfiniBand, as the bare subnet prefix.
    bool is_empty_slot(LinkLayer link_layer) const;
};

class Subnet {
public:
    // CIDR; a bare address is a subnet of one.
    static std::optional<Subnet> parse(std::string_view text);
    bool contains(const Gid& gid) const;

private:
    Gid base_;
    unsigned bits_ = 0;
};

struct GidEntry {
    uint32_t index = 0;
    Gid gid;
    GidType type = GidType::unknown;
    std::optional<Netdev> netdev;
    // The netdev is in another namespace, so its index and name say nothing about local ones.
    bool foreign = false;

    bool operator==(const GidEntry&) const = default;
};

// Ordered by index.
using GidTable = std::vector<GidEntry>;

const GidEntry* find_gid(const GidTable& table, int64_t index);

} // namespace rdmad
