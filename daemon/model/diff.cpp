#include "model/diff.hpp"

#include <fmt/format.h>

namespace rdmad {
namespace {

Record old_and_new(Value before, Value after)
{
    return {{"old", std::move(before)}, {"new", std::move(after)}};
}

void diff_binding(const DeviceInfo& device, PortNumber number, const std::optional<Netdev>& before,
                  const std::optional<Netdev>& after, Events& events)
{
    if (before == after)
        return;
    Event& event = events.emplace_back(device_event(EventKind::netdev_attached, device));
    event.port = number;
    event.netdev = after ? after : before;
    if (!after) {
        event.kind = EventKind::netdev_detached;
    } else if (before && before->is(*after)) {
        event.kind = EventKind::netdev_renamed;
        event.extras = old_and_new(before->name, after->name);
    }
}

void diff_state(const DeviceInfo& device, const Port& before, const Port& after, uint32_t round_trips,
                Events& events)
{
    const PortState home = before.status.state;
    const PortState away = before.active() ? PortState::down : PortState::active;
    for (uint32_t trip = 0; trip < round_trips; ++trip) {
        events.push_back(port_state_event(device, after, home, away, true));
        events.push_back(port_state_event(device, after, away, home, true));
    }
    if (home != after.status.state)
        events.push_back(port_state_event(device, after, home, after.status.state, false));
}

std::string text_of(const std::optional<uint32_t>& value)
{
    return value ? std::to_string(*value) : "";
}

void diff_attributes(const DeviceInfo& device, const Port& before, const Port& after, Events& events)
{
    const auto compare = [&](const char* property, auto value_of, auto as_text) {
        if (value_of(before) == value_of(after))
            return;
        Record extras =
            old_and_new(std::string{as_text(value_of(before))}, std::string{as_text(value_of(after))});
        extras.emplace(extras.begin(), "property", std::string{property});
        events.push_back(port_event(EventKind::port_changed, device, after, std::move(extras)));
    };
    const auto by_name = [](auto value) { return name_of(value); };

    // Otherwise the port-state event has told it.
    if (before.status.state == after.status.state)
        compare(
            "PhysicalState", [](const Port& p) { return p.status.physical_state; }, by_name);
    compare(
        "LinkLayer", [](const Port& p) { return p.status.link_layer; }, by_name);
    compare(
        "RateMbps", [](const Port& p) { return p.status.mbps(); }, text_of);
    compare(
        "WidthLanes", [](const Port& p) { return p.status.lanes(); }, text_of);
    compare(
        "Speed", [](const Port& p) { return p.status.speed(); }, by_name);
    compare(
        "MtuBytes", [](const Port& p) { return p.mtu; }, text_of);
    compare(
        "Lid", [](const Port& p) { return p.status.lid; }, text_of);
    compare(
        "SmLid", [](const Port& p) { return p.status.sm_lid; }, text_of);
    compare(
        "Lmc", [](const Port& p) { return p.status.lmc; }, text_of);
    compare(
        "SubnetPrefix", [](const Port& p) { return p.status.subnet_prefix; },
        [](const auto& prefix) { return prefix ? format_guid(*prefix) : ""; });
    compare(
        "PKeys", [](const Port& p) { return p.pkeys; },
        [](const auto& pkeys) { return fmt::format("{:#06x}", fmt::join(pkeys, " ")); });
}

// A rename of its netdev does not make an entry a new one.
bool is_same_entry(const GidEntry& a, const GidEntry& b)
{
    return a.gid == b.gid && a.type == b.type && a.foreign == b.foreign && is_same_netdev(a.netdev, b.netdev);
}

void report_missing_gids(EventKind kind, const DeviceInfo& device, const Port& port, const GidTable& entries,
                         const GidTable& other, Events& events)
{
    for (const GidEntry& entry : entries) {
        if (const GidEntry* twin = find_gid(other, entry.index);
            twin != nullptr && is_same_entry(entry, *twin))
            continue;
        Event& event = events.emplace_back(port_event(kind, device, port,
                                                      {{"gid_index", entry.index},
                                                       {"gid", entry.gid.text()},
                                                       {"gid_type", std::string{name_of(entry.type)}}}));
        event.netdev = entry.netdev;
        if (entry.foreign)
            event.extras.emplace_back("foreign", true);
    }
}

void diff_verdicts(const DeviceInfo& device, const Port& before, const Port& after, Events& events)
{
    if (before.ready != after.ready)
        events.push_back(
            port_event(EventKind::port_ready, device, after, old_and_new(before.ready, after.ready)));

    // A port that comes into use, or out of it, is no news about health.
    const Health& was = before.health;
    const Health& is = after.health;
    if (std::max(was.level, HealthLevel::ok) != std::max(is.level, HealthLevel::ok) ||
        !std::ranges::equal(was.reasons, is.reasons, {}, &Finding::code, &Finding::code))
        events.push_back(port_event(EventKind::health, device, after, health_details(was, is)));
}

} // namespace

Event port_state_event(const DeviceInfo& device, const Port& port, PortState from, PortState to,
                       bool transient)
{
    Event event = port_event(EventKind::port_state, device, port,
                             old_and_new(std::string{name_of(from)}, std::string{name_of(to)}));
    event.transient = transient;
    if (!transient)
        event.extras.emplace_back("physical_state", std::string{name_of(port.status.physical_state)});
    return event;
}

Record health_details(const Health& before, const Health& after)
{
    std::vector<std::string> codes;
    std::vector<std::string_view> texts;
    for (const Finding& reason : after.reasons) {
        codes.emplace_back(reason.code);
        texts.emplace_back(reason.text);
    }
    Record details = old_and_new(std::string{name_of(before.level)}, std::string{name_of(after.level)});
    details.emplace_back("reasons", std::move(codes));
    details.emplace_back("text", fmt::format("{}", fmt::join(texts, " ")));
    return details;
}

Events diff(const DeviceInfo& device, const Port& before, const Port& after, uint32_t round_trips)
{
    Events events;
    diff_binding(device, after.number, before.stack.netdev, after.stack.netdev, events);
    diff_state(device, before, after, round_trips, events);
    diff_attributes(device, before, after, events);
    report_missing_gids(EventKind::gid_removed, device, after, before.gids, after.gids, events);
    report_missing_gids(EventKind::gid_added, device, after, after.gids, before.gids, events);
    diff_verdicts(device, before, after, events);
    return events;
}

Events diff(const DeviceInfo& before, const DeviceInfo& after)
{
    if (before.name == after.name)
        return {};
    return {device_event(EventKind::device_renamed, after, old_and_new(before.name, after.name))};
}

Events birth_events(const Device& device, const std::string& first_name, std::span<const Announcement> since)
{
    DeviceInfo told = device.info;
    told.name = first_name;
    std::map<PortNumber, std::optional<Netdev>> told_netdevs;
    Events events{device_event(EventKind::device_added, told)};

    for (const Announcement& announcement : since) {
        const size_t count = events.size();
        bool lasted = false;
        if (announcement.kind == Announcement::Kind::renamed) {
            const DeviceInfo before = told;
            told.name = announcement.name;
            std::ranges::move(diff(before, told), std::back_inserter(events));
            lasted = told.name == device.info.name;
        } else if (announcement.port) {
            auto& netdev = told_netdevs[*announcement.port];
            diff_binding(told, *announcement.port, netdev, announcement.netdev, events);
            netdev = announcement.netdev;
            const auto port = device.ports.find(*announcement.port);
            lasted = port != device.ports.end() && is_same_netdev(port->second.stack.netdev, netdev);
        }
        if (events.size() > count)
            events.back().transient = !lasted;
    }

    std::ranges::move(diff(told, device.info), std::back_inserter(events));
    for (const auto& [number, port] : device.ports)
        diff_binding(device.info, number, told_netdevs[number], port.stack.netdev, events);
    for (const auto& [number, port] : device.ports)
        diff_verdicts(device.info, Port{}, port, events);
    return events;
}

} // namespace rdmad
