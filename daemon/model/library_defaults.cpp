#include "model/library_defaults.hpp"

namespace rdmad {

uint32_t nccl_default_gid(const Port& port)
{
    if (!port.is_ethernet()) {
        // Bytes 4 and 5 of a routable InfiniBand GID hold its FLID.
        const GidEntry* second = find_gid(port.gids, 1);
        return second != nullptr && (second->gid.bytes[4] | second->gid.bytes[5]) != 0 ? 1 : 0;
    }
    // It wants IPv4, then RoCE v2, and falls back on slot 0 whatever that holds.
    const GidEntry* current = nullptr;
    for (const GidEntry& entry : port.gids)
        if (entry.gid.is_ipv4() &&
            (current == nullptr || (entry.type == GidType::roce_v2 && current->type != GidType::roce_v2)))
            current = &entry;
    return current != nullptr ? current->index : 0;
}

uint32_t ucx_default_gid(const Port& port)
{
    const auto pass_of = [](const GidEntry& entry) {
        const int family = entry.gid.is_ipv4() ? 0 : entry.gid.is_link_local() ? 2 : 1;
        return (entry.type == GidType::roce_v2 ? 0 : 3) + family;
    };
    const GidEntry* current = nullptr;
    for (const GidEntry& entry : port.gids)
        if (port.is_ethernet() && entry.gid.interface_id() != 0 &&
            (current == nullptr || pass_of(entry) < pass_of(*current)))
            current = &entry;
    return current != nullptr ? current->index : 0;
}

} // namespace rdmad
