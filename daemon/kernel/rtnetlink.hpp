#pragma once

#include "kernel/netlink_socket.hpp"
#include "model/link_table.hpp"

namespace rdmad::kernel {

struct LinkNotice {
    enum class Kind : uint8_t { changed, removed, addresses_changed };

    Kind kind = Kind::changed;
    // Only its index, for a change of addresses.
    Link link;
};

std::optional<LinkNotice> parse_link_notice(const NetlinkMessage& message);

// These wait for the kernel's RTNL lock.
std::vector<Link> dump_links();
// As GIDs, tentative ones included.
std::vector<Gid> dump_addresses(NetdevIndex netdev, bool ipv4);

} // namespace rdmad::kernel
