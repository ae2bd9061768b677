#pragma once

// What rtnetlink and nldev would tell about netdevs, from a copy of /sys.

#include "kernel/directory.hpp"
#include "model/link_table.hpp"

namespace rdmad::kernel {

std::vector<Link> read_links(const Directory& root);
// Its index stays unknown if the tree lacks the netdev.
Netdev find_netdev(const Directory& root, const std::string& raw_name);
// The raw name, from the parent device's netdevs or from Soft-RoCE's "parent".
std::optional<std::string> read_bound_netdev(const Directory& device, PortNumber port);

} // namespace rdmad::kernel
