#pragma once

// The answer to "which GID index?".

#include "model/port.hpp"

namespace rdmad {

struct GidFilter {
    std::optional<bool> ipv4;
    std::optional<GidType> type;
    std::optional<std::string> netdev;
    std::optional<Subnet> subnet;

    bool accepts(const GidEntry& entry) const;
};

struct GidChoice {
    std::optional<GidEntry> entry;
    std::string reason;
    uint32_t nccl_index = 0;
    uint32_t ucx_index = 0;
    std::vector<Finding> warnings;
};

// Routable before link-local, RoCE v2 before v1, IPv4 before IPv6, the port's own netdev or bond before
// other uppers and those before tunnels, then the lowest index. Never another namespace's.
const GidEntry* best_gid(const Port& port, const GidFilter& filter = {});
GidChoice explain_gid_choice(const Port& port, const GidFilter& filter);

// Only a RoCE GID is an IP address, whose scope says how far it reaches.
bool is_link_local(const Port& port, const GidEntry& entry);
bool is_ready(const Port& port, bool link_local_is_ready);

} // namespace rdmad
