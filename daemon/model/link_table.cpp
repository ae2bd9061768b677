#include "model/link_table.hpp"

namespace rdmad {
namespace {

// A counter that jumps further than this between two notices is not to be believed.
constexpr uint32_t max_unseen_carrier_downs = 1000;

template <typename Key>
std::vector<NetdevIndex> paired_with(const std::set<std::pair<Key, NetdevIndex>>& pairs, Key key)
{
    std::vector<NetdevIndex> found;
    for (auto pair = pairs.lower_bound({key, NetdevIndex{}}); pair != pairs.end() && pair->first == key;
         ++pair)
        found.push_back(pair->second);
    return found;
}

std::set<NetdevIndex> reachable(const std::set<std::pair<NetdevIndex, NetdevIndex>>& edges, NetdevIndex start)
{
    std::set<NetdevIndex> seen{start};
    std::vector<NetdevIndex> open{start};
    while (!open.empty()) {
        const NetdevIndex from = open.back();
        open.pop_back();
        for (const NetdevIndex next : paired_with(edges, from))
            if (seen.insert(next).second)
                open.push_back(next);
    }
    return seen;
}

// As pairs of lower and upper.
std::vector<std::pair<NetdevIndex, NetdevIndex>> edges_of(const Link& link)
{
    std::vector<std::pair<NetdevIndex, NetdevIndex>> edges;
    if (link.lower)
        edges.emplace_back(*link.lower, link.netdev.index);
    if (link.master)
        edges.emplace_back(link.netdev.index, *link.master);
    return edges;
}

} // namespace

std::optional<uint64_t> ipoib_port_guid(std::span<const uint8_t> address)
{
    const auto gid = address.size() == 20 ? Gid::from_address(address.subspan(4)) : std::nullopt;
    return gid ? std::optional{gid->interface_id()} : std::nullopt;
}

std::vector<bool> carrier_transitions(const Link& before, const Link& after)
{
    // The kernel sends at most one notice a second, so a quick flap shows only in its count.
    uint32_t downs = 0;
    if (before.admin_up && after.admin_up && before.carrier_downs &&
        after.carrier_downs >= before.carrier_downs)
        downs = std::min(after.carrier_downs.value_or(0) - *before.carrier_downs, max_unseen_carrier_downs);

    std::vector<bool> transitions;
    bool running = before.running();
    for (; downs > 0; --downs) {
        if (!running)
            transitions.push_back(true);
        transitions.push_back(running = false);
    }
    if (running != after.running())
        transitions.push_back(after.running());
    return transitions;
}

const Link* LinkTable::find(NetdevIndex index) const
{
    const auto found = links_.find(index);
    return found == links_.end() ? nullptr : &found->second;
}

void LinkTable::set(Link link)
{
    const NetdevIndex index = link.netdev.index;
    erase(index);
    for (const auto& [lower, upper] : edges_of(link)) {
        lower_to_upper_.emplace(lower, upper);
        upper_to_lower_.emplace(upper, lower);
    }
    if (link.port_guid)
        by_port_guid_.emplace(*link.port_guid, index);
    links_.emplace(index, std::move(link));
}

void LinkTable::erase(NetdevIndex index)
{
    const auto node = links_.extract(index);
    if (!node)
        return;
    for (const auto& [lower, upper] : edges_of(node.mapped())) {
        lower_to_upper_.erase({lower, upper});
        upper_to_lower_.erase({upper, lower});
    }
    if (const auto& guid = node.mapped().port_guid)
        by_port_guid_.erase({*guid, index});
}

std::set<NetdevIndex> LinkTable::affected_by(NetdevIndex index) const
{
    const Link* link = find(index);
    const Link* master = link != nullptr && link->master ? find(*link->master) : nullptr;
    return reachable(upper_to_lower_,
                     master != nullptr && master->kind == "bond" ? master->netdev.index : index);
}

void LinkTable::update_name(Netdev& netdev) const
{
    if (const Link* link = find(netdev.index))
        netdev.name = link->netdev.name;
}

const Link* LinkTable::find_ipoib(const Port& port) const
{
    if (!port.is_infiniband() || port.gids.empty())
        return nullptr;
    const auto found = paired_with(by_port_guid_, port.gids.front().gid.interface_id());
    return found.empty() ? nullptr : find(found.front());
}

Bond LinkTable::describe_bond(const Link& bond) const
{
    Bond result{.netdev = bond.netdev};
    for (const NetdevIndex index : paired_with(upper_to_lower_, bond.netdev.index)) {
        const Link* member = find(index);
        if (member == nullptr)
            continue;
        result.members.push_back(member->netdev.name);
        result.members_up += member->running() ? 1 : 0;
        if (index == bond.active_member)
            result.active_member = member->netdev.name;
    }
    return result;
}

NetdevStack LinkTable::stack_of(const Port& port) const
{
    const Link* link = port.bound_netdev ? find(port.bound_netdev->index) : find_ipoib(port);
    if (link == nullptr || port.bound_netdev_left)
        return {.netdev = port.bound_netdev};

    NetdevStack stack{.netdev = link->netdev, .admin_up = link->admin_up, .running = link->running()};
    for (const NetdevIndex index : reachable(lower_to_upper_, link->netdev.index)) {
        const Link* upper = find(index);
        if (upper == nullptr || upper == link)
            continue;
        stack.uppers.push_back({upper->netdev, upper->kind, upper->pkey});
        if (upper->kind == "bond" && index == link->master)
            stack.bond = describe_bond(*upper);
    }
    return stack;
}

} // namespace rdmad
