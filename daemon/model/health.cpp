#include "model/health.hpp"

#include "base/units.hpp"

#include <fmt/format.h>

namespace rdmad {
namespace {

using enum HealthLevel;

std::string gbps(uint32_t mbps)
{
    return fmt::format("{:g} Gb/s", mbps / 1000.0);
}

std::string pcie_link(std::optional<uint32_t> mts, std::optional<uint32_t> lanes)
{
    return fmt::format("{:g} GT/s x{}", mts.value_or(0) / 1000.0, lanes.value_or(0));
}

const char* likely_cause_of_down(const PortStatus& status)
{
    if (awaits_subnet_manager(status.state))
        return "no subnet manager has configured the port";
    if (status.physical_state == PhysicalState::disabled)
        return "the port or its netdev is disabled, or has no carrier";
    return "the cable, the transceiver or the switch port";
}

Finding stale_device()
{
    return {"device-stale", critical,    "The device does not answer.",
            "no answer",    "an answer", "its firmware hangs, or a driver holds the kernel's RTNL lock"};
}

Finding unreadable(std::string_view code, std::string_view what, const std::string& error)
{
    return {code,  warning,     fmt::format("The {} cannot be read.", what),
            error, "an answer", "a firmware or driver failure; see the kernel log"};
}

void sort_worst_first(std::vector<Finding>& findings)
{
    std::ranges::stable_sort(findings, std::greater{}, &Finding::severity);
}

class PortJudge {
public:
    PortJudge(const DeviceInfo& device, const Port& port, const PortPast& past, const HealthPolicy& policy,
              Time time)
        : device_(device), port_(port), past_(past), policy_(policy), time_(time)
    {
    }

    Verdict judge() &&
    {
        // A switchdev port comes and goes with its virtual function.
        const bool representor = port_.is_ethernet() && device_.identity.protocol == Protocol::unknown;
        const bool in_use = port_.active() || port_.expected || (past_.was_active && !representor);
        const bool readable = port_.status.state != PortState::unknown;

        check_device();
        if (readable)
            check_init();
        if (readable && in_use) {
            check_down();
            if (!representor || port_.expected)
                check_flaps();
            check_rate();
            check_pcie();
            check_counters();
            check_netdevs();
            check_gid();
        }

        Health& health = verdict_.health;
        sort_worst_first(health.reasons);
        health.level = !health.reasons.empty() ? health.reasons.front().severity : in_use ? ok : unused;
        if (!readable && health.level != critical)
            health.level = unknown;
        return std::move(verdict_);
    }

private:
    // Whether `span` has passed since `start`. If not, the verdict lasts until it has.
    bool has_passed(Time start, Duration span)
    {
        if (time_ >= start + span)
            return true;
        verdict_.valid_until = std::min(verdict_.valid_until, start + span);
        return false;
    }
    bool has_lasted(std::optional<Time> since, Duration span) { return since && has_passed(*since, span); }
    bool is_held(std::optional<Time> since) { return since && !has_passed(*since, policy_.warning_hold); }
    void add(Finding finding) { verdict_.health.reasons.push_back(std::move(finding)); }

    void check_device()
    {
        if (is_held(device_.fatal_at))
            add({"device-fatal", critical, "The device reported a fatal error.", "a fatal error", "none",
                 "a firmware or PCIe failure; see the kernel log"});
        if (device_.stale_since)
            add(stale_device());
        if (!port_.read_error.empty())
            add(unreadable("port-unreadable", "port", port_.read_error));
    }

    void check_init()
    {
        if (has_lasted(past_.init_since, policy_.init_timeout))
            add({"stuck-in-init", warning, "The link is up, but the port does not become active.",
                 name_of(port_.status.state), "active", "no subnet manager is running on this fabric"});
    }

    void check_down()
    {
        if (port_.active())
            return;
        // The bond carries on without this member, which check_netdevs() reports.
        const auto& bond = port_.stack.bond;
        if (bond && bond->members_up > 0 && !port_.stack.running && !port_.expected)
            return;
        // A virtual function goes down on its way out.
        if (device_.identity.is_virtual_function() && !has_lasted(past_.inactive_since, policy_.settle_time))
            return;
        add({"port-down", critical,
             past_.was_active ? "The port went down." : "The port is expected, but not active.",
             fmt::format("{} ({})", name_of(port_.status.state), name_of(port_.status.physical_state)),
             "active", likely_cause_of_down(port_.status)});
    }

    void check_flaps()
    {
        constexpr const char* cause = "a marginal cable or transceiver, or a switch that restarted";
        const auto& downs = past_.recent_downs;
        if (downs.size() >= policy_.flap_count && !has_passed(downs.front(), policy_.flap_window))
            add({"flapping", warning, "The link is flapping.",
                 fmt::format("{} or more downs in {}", downs.size(), format_duration(policy_.flap_window)),
                 fmt::format("fewer than {}", policy_.flap_count), cause});
        if (port_.active() && is_held(past_.recovered_at))
            add({"went-down", warning, "The port went down and has recovered.",
                 fmt::format("down within the last {}", format_duration(policy_.warning_hold)),
                 "active throughout", cause});
    }

    void check_rate()
    {
        if (!port_.active() || !port_.status.rate)
            return;
        const bool expectations_apply = port_.expected || policy_.expect_of_every_port;
        const auto compare = [&](std::string_view code, std::string_view what, uint32_t seen, uint32_t best,
                                 std::optional<uint32_t> expected, auto as_text, const char* cause) {
            const bool missed = expectations_apply && expected && seen < *expected;
            if (missed || seen < best)
                add({code, missed ? critical : warning,
                     fmt::format("The {} is below what {}.", what, missed ? "is expected" : "this port had"),
                     as_text(seen), as_text(missed ? *expected : best), cause});
        };
        const Rate& rate = *port_.status.rate;
        compare("rate-degraded", "rate", rate.mbps, past_.best_mbps, policy_.expected_mbps, gbps,
                "the link trained down; check the cable and the switch port's settings");
        // On Ethernet the kernel makes a width up from the rate.
        if (rate.lanes && !port_.is_ethernet())
            compare(
                "width-degraded", "width", *rate.lanes, past_.best_lanes, policy_.expected_lanes,
                [](uint32_t lanes) { return fmt::format("{}X", lanes); },
                "a lane of the cable or transceiver failed");
    }

    void check_pcie()
    {
        const PcieLink& link = device_.identity.pcie;
        const bool slow = link.speed_mts && link.speed_mts < link.max_speed_mts;
        const bool narrow = link.lanes && link.lanes < link.max_lanes;
        if (policy_.check_pcie && !device_.identity.is_virtual_function() && (slow || narrow))
            add({"pcie-degraded", warning, "The PCIe link is below what the adapter supports.",
                 pcie_link(link.speed_mts, link.lanes), pcie_link(link.max_speed_mts, link.max_lanes),
                 "a slower or narrower slot, or a badly seated adapter"});
    }

    void check_counters()
    {
        for (const auto& [name, trend] : past_.errors) {
            const auto limit = policy_.error_limits.find(name);
            if (limit != policy_.error_limits.end() && is_held(trend.exceeded_at))
                add({"errors-rising",
                     warning,
                     fmt::format("{} is rising.", name),
                     fmt::format("+{} in {:.1f}s", trend.increase, to_seconds(trend.within)),
                     fmt::format("at most {} in {}", limit->second.count,
                                 format_duration(limit->second.window)),
                     "a bad cable or transceiver, or loss in the fabric",
                     {{"counter", name}}});
        }
        if (!past_.saturated_errors.empty())
            add({"counter-saturated", warning,
                 "Error counters are stuck at their maximum, so new errors do not show.",
                 fmt::format("{}", fmt::join(past_.saturated_errors, ", ")), "below the maximum",
                 "past errors; clear the counters, for example with perfquery -R"});
    }

    void check_netdevs()
    {
        const NetdevStack& stack = port_.stack;
        if (stack.netdev && has_lasted(past_.ipoib_down_since, policy_.settle_time))
            add({"ipoib-down", warning,
                 fmt::format("{} is down although the port is active.", stack.netdev->name),
                 stack.admin_up ? "no carrier" : "administratively down", "up",
                 stack.admin_up
                     ? "it cannot join the broadcast group; check the partition and the subnet manager"
                     : "it was set down"});

        // A member that is down stays a fault; one that left the bond is an episode.
        if (stack.bond && has_lasted(past_.redundancy_lost_at, policy_.settle_time) &&
            (stack.bond->members.size() >= 2 || is_held(past_.redundancy_lost_at)))
            add({"bond-degraded", warning,
                 fmt::format("{} has lost {}.", stack.bond->netdev.name,
                             stack.bond->members_up < 2 ? "its redundancy" : "this member"),
                 fmt::format("{} of {} members up", stack.bond->members_up, stack.bond->members.size()),
                 "all members up, and at least 2", "a member lost its link or left the bond"});
    }

    void check_gid()
    {
        const auto& move = past_.gid_move;
        if (move && is_held(move->time))
            add({"gid-moved", warning,
                 fmt::format("The preferred GID {} while {} QPs existed.",
                             move->to < 0 ? "vanished" : "moved", move->qps),
                 move->to < 0 ? "no GID" : fmt::format("index {}", move->to),
                 fmt::format("index {}", move->from),
                 "an address change or a bond failover; connections on the old GID have stopped"});
    }

    const DeviceInfo& device_;
    const Port& port_;
    const PortPast& past_;
    const HealthPolicy& policy_;
    Time time_;
    Verdict verdict_;
};

} // namespace

Verdict judge_port(const DeviceInfo& device, const Port& port, const PortPast& past,
                   const HealthPolicy& policy, Time time)
{
    return PortJudge{device, port, past, policy, time}.judge();
}

void HostJudge::review(const Device& device)
{
    const DeviceInfo& info = device.info;
    std::vector<Finding> reasons;
    if (device.ports.empty() && (info.stale_since || !info.read_error.empty()))
        reasons
            .emplace_back(info.stale_since ? stale_device()
                                           : unreadable("device-unreadable", "device", info.read_error))
            .extras.emplace_back("device", info.name);
    for (const auto& [number, port] : device.ports)
        for (Finding reason : port.health.reasons) {
            reason.extras.emplace_back("device", info.name);
            reason.extras.emplace_back("port", raw(number));
            reasons.push_back(std::move(reason));
        }
    if (reasons.empty())
        forget(info.index);
    else
        by_device_[info.index] = std::move(reasons);
}

void HostJudge::review_names(const Host& host)
{
    missing_.clear();
    for (const std::string& name : host.info.expected_ports)
        if (host.find_ports(name).empty())
            missing_.push_back({"port-missing", critical,
                                fmt::format("The expected port {} is missing.", name), "no such port", name,
                                "its driver is not loaded, it was renamed, or it fell off the PCIe bus"});
}

Health HostJudge::verdict() const
{
    Health health{.level = ok, .reasons = missing_};
    for (const auto& [index, reasons] : by_device_)
        health.reasons.insert(health.reasons.end(), reasons.begin(), reasons.end());
    sort_worst_first(health.reasons);
    if (!health.reasons.empty())
        health.level = health.reasons.front().severity;
    return health;
}

bool is_of_a_port(const Finding& reason)
{
    return !reason.extras.empty() && reason.extras.back().first == "port";
}

std::vector<Finding> faults_of(const Device& device)
{
    std::vector<Finding> faults;
    if (const auto& since = device.info.stale_since)
        faults.push_back({.code = "stale",
                          .severity = critical,
                          .text = "A read is stuck in the device.",
                          .extras = {{"since_usec", to_usec(*since)}}});
    const auto add = [&](std::string_view code, std::string_view what, Scope port, const std::string& error) {
        if (error.empty())
            return;
        const std::string subject = port ? fmt::format("port {}", raw(*port)) : "the device";
        Finding& fault = faults.emplace_back(
            Finding{.code = code, .text = fmt::format("Cannot read {}{}: {}.", what, subject, error)});
        if (port)
            fault.extras.emplace_back("port", raw(*port));
    };
    add("device-unreadable", "", std::nullopt, device.info.read_error);
    for (const auto& [number, port] : device.ports)
        add("port-unreadable", "", number, port.read_error);
    for (const auto& [scope, samples] : device.counters)
        add("counters-unreadable", "the counters of ", scope, samples.latest.error);
    return faults;
}

} // namespace rdmad
