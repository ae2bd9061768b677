#pragma once

#include "model/event.hpp"

#include <fmt/format.h>

namespace rdmad::examples {

inline const Netdev eth0{NetdevIndex{2}, "eth0"};
inline const Netdev bond0{NetdevIndex{5}, "bond0"};
inline const Netdev vxlan0{NetdevIndex{9}, "vxlan0"};

inline GidEntry gid(uint32_t index, std::string_view text, GidType type, const Netdev& netdev = eth0)
{
    return {.index = index, .gid = Gid::parse(text).value(), .type = type, .netdev = netdev};
}

inline Port roce_port(GidTable gids = {})
{
    return {.number = PortNumber{1},
            .status = {.state = PortState::active, .link_layer = LinkLayer::ethernet},
            .gids = std::move(gids),
            .stack = {.netdev = eth0, .admin_up = true, .running = true}};
}

inline Port infiniband_port()
{
    return {.number = PortNumber{1},
            .status = {.state = PortState::active,
                       .physical_state = PhysicalState::link_up,
                       .link_layer = LinkLayer::infiniband,
                       .rate = Rate{400000, 4, Speed::ndr}}};
}

template <typename T>
T extra(const Event& event, std::string_view key)
{
    for (const auto& [name, value] : event.extras)
        if (name == key)
            return std::get<T>(value);
    throw std::out_of_range(std::string{key});
}

// Such as "device-added netdev-attached~", where ~ marks a transient event.
inline std::string kinds(const std::vector<Event>& events)
{
    std::vector<std::string> names;
    names.reserve(events.size());
    for (const Event& event : events)
        names.push_back(fmt::format("{}{}", name_of(event.kind), event.transient ? "~" : ""));
    return fmt::format("{}", fmt::join(names, " "));
}

// One reading of named counters, `seconds` after boot.
inline CounterReading reading(double seconds, CounterSet set, const Counts& values,
                              std::string_view driver = "")
{
    CounterReading result{.time = Time{Duration{static_cast<int64_t>(seconds * 1e6)}}};
    std::vector<CounterName> names;
    for (const auto& [name, value] : values) {
        names.push_back({set, name});
        result.values.emplace_back(value);
    }
    result.layout = std::make_shared<CounterLayout>(names, driver);
    return result;
}

} // namespace rdmad::examples
