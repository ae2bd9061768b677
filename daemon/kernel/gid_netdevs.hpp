#pragma once

#include "kernel/directory.hpp"
#include "model/gid.hpp"

#include <map>

namespace rdmad::kernel {

struct ResolvedGids {
    GidTable table;
    // The hardware address of each local netdev, which tells it from a successor with the same index.
    std::map<NetdevIndex, std::string> hardware_addresses;
};

// The kernel gives a GID's netdev as an index or a name in an unstated namespace, where both can equal
// those of a local netdev. An entry is ours only if the local netdev also has that address.
//
// Completes the netdevs of `table` and marks the foreign ones. The local entries of the previous result
// stay local while their netdev does: a GID outlives its address for a moment.
ResolvedGids resolve_gid_netdevs(GidTable table, const ResolvedGids& previous, const Directory& sys,
                                 const Directory& device, PortNumber port);

} // namespace rdmad::kernel
