#pragma once

#include "kernel/directory.hpp"
#include "model/gid.hpp"

namespace rdmad::kernel {

// The kernel gives a GID's netdev as an index or a name in an unstated namespace, where both can equal
// those of a local netdev. An entry is ours only if the local netdev also has that address.
//
// Completes the netdevs of `table` and marks the foreign ones. `known` is the previous result, whose local
// entries stay local: a GID outlives its address for a moment.
void resolve_gid_netdevs(GidTable& table, const GidTable& known, const Directory& sys,
                         const Directory& device, PortNumber port);

} // namespace rdmad::kernel
