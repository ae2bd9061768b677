#include "model/port_past.hpp"

#include <utility>

namespace rdmad {
namespace {

void track(std::optional<Time>& since, bool holds, Time time)
{
    if (!holds)
        since.reset();
    else if (!since)
        since = time;
}

} // namespace

void PortPast::observe(const Port& port, const HealthPolicy& policy, Time time)
{
    if (port.status.state == PortState::unknown)
        return;

    const uint64_t new_downs = port.link_downs - std::exchange(link_downs, port.link_downs);
    recent_downs.insert(recent_downs.end(), std::min<uint64_t>(new_downs, policy.flap_count), time);
    if (recent_downs.size() > policy.flap_count)
        recent_downs.erase(recent_downs.begin(), recent_downs.end() - policy.flap_count);

    if (port.active() && (new_downs > 0 || (was_active && inactive_since)))
        recovered_at = time;
    was_active |= port.active() || new_downs > 0;
    track(inactive_since, !port.active(), time);
    track(init_since, awaits_subnet_manager(port.status.state), time);

    if (port.active() && port.status.rate) {
        best_mbps = std::max(best_mbps, port.status.rate->mbps);
        best_lanes = std::max(best_lanes, port.status.rate->lanes.value_or(0));
    }

    // An IPoIB netdev that nobody ever brought up is simply not in use.
    const NetdevStack& stack = port.stack;
    netdev_was_running = stack.netdev && (netdev_was_running || stack.running);
    track(ipoib_down_since,
          port.is_infiniband() && port.active() && !stack.running && (stack.admin_up || netdev_was_running),
          time);

    const bool redundant = stack.bond && stack.bond->members_up >= 2;
    bond_was_redundant = stack.bond && (bond_was_redundant || redundant);
    const bool lost_redundancy =
        stack.bond && !redundant && (bond_was_redundant || stack.bond->members.size() >= 2);
    track(redundancy_lost_at, lost_redundancy || (stack.bond && netdev_was_running && !stack.running), time);
}

void PortPast::observe_errors(const Counts& increases, Duration elapsed, const HealthPolicy& policy,
                              Time time)
{
    for (const auto& [name, limit] : policy.error_limits) {
        const auto found = increases.find(name);
        const uint64_t increase = found == increases.end() ? 0 : found->second;
        if (increase == 0)
            continue;
        // If the sample covers more than the window, all that is known is the average.
        const double share = elapsed > limit.window ? to_seconds(limit.window) / to_seconds(elapsed) : 1;
        ErrorTrend& trend = errors[name];
        std::erase_if(trend.recent,
                      [&, window = limit.window](const auto& entry) { return entry.first <= time - window; });
        trend.recent.emplace_back(time, increase);
        uint64_t total = 0;
        for (const auto& [when, count] : trend.recent)
            total += count;
        if (static_cast<double>(total) * share <= static_cast<double>(limit.count))
            continue;
        trend.exceeded_at = time;
        trend.increase = total;
        trend.within = time - trend.recent.front().first + elapsed;
        // What is left keeps the limit passed for as long as errors go on at this pace.
        while (total - trend.recent.front().second > limit.count) {
            total -= trend.recent.front().second;
            trend.recent.erase(trend.recent.begin());
        }
    }
}

} // namespace rdmad
