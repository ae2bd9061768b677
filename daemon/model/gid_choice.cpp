#include "model/gid_choice.hpp"

#include "model/library_defaults.hpp"

#include <fmt/core.h>

namespace rdmad {
namespace {

enum class Distance : uint8_t { own, upper, tunnel };

// Lower is better, in this order.
struct Rank {
    bool link_local = false;
    uint8_t type = 0;
    bool ipv6 = false;
    Distance distance = Distance::own;

    auto operator<=>(const Rank&) const = default; // NOLINT(modernize-use-nullptr)
};

bool holds_ip_address(const Port& port, const GidEntry& entry)
{
    return port.is_ethernet() && entry.type != GidType::iwarp && entry.type != GidType::ib;
}

Distance distance_of(const Port& port, const GidEntry& entry)
{
    const NetdevStack& stack = port.stack;
    if (!entry.netdev || (stack.netdev && stack.netdev->is(*entry.netdev)) ||
        (stack.bond && stack.bond->netdev.is(*entry.netdev)))
        return Distance::own;
    const bool tunnel = std::ranges::any_of(stack.uppers, [&](const UpperNetdev& upper) {
        return upper.netdev.is(*entry.netdev) && upper.kind == "vxlan";
    });
    return tunnel ? Distance::tunnel : Distance::upper;
}

Rank rank_of(const Port& port, const GidEntry& entry)
{
    if (!holds_ip_address(port, entry))
        return {};
    const uint8_t type = entry.type == GidType::roce_v2 ? 0 : entry.type == GidType::roce_v1 ? 1 : 2;
    return {entry.gid.is_link_local(), type, !entry.gid.is_ipv4(), distance_of(port, entry)};
}

std::string describe(const Port& port, const GidEntry& entry)
{
    if (!holds_ip_address(port, entry))
        return entry.index == 0 ? "the port's own GID" : "an alias GID";
    std::string text =
        fmt::format("a {} {} GID of type {}", entry.gid.is_link_local() ? "link-local" : "routable",
                    entry.gid.is_ipv4() ? "IPv4" : "IPv6", name_of(entry.type));
    if (entry.netdev) {
        const char* whose = entry.foreign                               ? "in another namespace"
                            : distance_of(port, entry) == Distance::own ? "the port's own netdev or bond"
                                                                        : "an upper netdev";
        text += fmt::format(" on {} ({})", entry.netdev->name, whose);
    }
    return text;
}

std::string reason_for_none(const Port& port)
{
    if (port.gids.empty())
        return "The port has no GIDs.";
    if (std::ranges::all_of(port.gids, &GidEntry::foreign))
        return "Every GID belongs to a netdev of another namespace.";
    return "No GID of this namespace matches.";
}

struct Library {
    std::string_view name;
    std::string_view code;
    std::string_view variable;
};

void warn_if_worse(const Port& port, const GidFilter& filter, const GidEntry& best, const Library& library,
                   uint32_t index, std::vector<Finding>& warnings)
{
    const GidEntry* pick = find_gid(port.gids, index);
    if (pick != nullptr && !pick->foreign && filter.accepts(*pick) &&
        rank_of(port, *pick) <= rank_of(port, best))
        return;
    warnings.push_back({
        .code = library.code,
        .text = fmt::format("{} picks index {} by default, {}; set {}={}.", library.name, index,
                            pick != nullptr ? describe(port, *pick) : "an empty slot", library.variable,
                            best.index),
        .seen = std::to_string(index),
        .expected = std::to_string(best.index),
    });
}

} // namespace

bool GidFilter::accepts(const GidEntry& entry) const
{
    return (!ipv4 || *ipv4 == entry.gid.is_ipv4()) && (!type || *type == entry.type) &&
           (!netdev || (entry.netdev && entry.netdev->name == *netdev)) &&
           (!subnet || subnet->contains(entry.gid));
}

const GidEntry* best_gid(const Port& port, const GidFilter& filter)
{
    const GidEntry* best = nullptr;
    for (const GidEntry& entry : port.gids)
        if (!entry.foreign && filter.accepts(entry) &&
            (best == nullptr || rank_of(port, entry) < rank_of(port, *best)))
            best = &entry;
    return best;
}

GidChoice explain_gid_choice(const Port& port, const GidFilter& filter)
{
    GidChoice choice{.nccl_index = nccl_default_gid(port), .ucx_index = ucx_default_gid(port)};
    const GidEntry* best = best_gid(port, filter);
    if (best == nullptr) {
        choice.reason = reason_for_none(port);
        return choice;
    }
    choice.entry = *best;
    choice.reason = fmt::format("Index {} is {}.", best->index, describe(port, *best));
    if (is_link_local(port, *best))
        choice.reason += " No routable GID matches.";
    if (holds_ip_address(port, *best)) {
        warn_if_worse(port, filter, *best, {"NCCL", "nccl-differs", "NCCL_IB_GID_INDEX"}, choice.nccl_index,
                      choice.warnings);
        warn_if_worse(port, filter, *best, {"UCX", "ucx-differs", "UCX_IB_GID_INDEX"}, choice.ucx_index,
                      choice.warnings);
    }
    return choice;
}

bool is_link_local(const Port& port, const GidEntry& entry)
{
    return holds_ip_address(port, entry) && entry.gid.is_link_local();
}

bool is_ready(const Port& port, bool link_local_is_ready)
{
    // The subnet manager has given an active InfiniBand port its GID, whether or not we can read it.
    const GidEntry* best = best_gid(port);
    return port.active() && (port.is_infiniband() ||
                             (best != nullptr && (link_local_is_ready || !is_link_local(port, *best))));
}

} // namespace rdmad
