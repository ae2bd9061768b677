#pragma once

// From two states of the model to the events between them.

#include "model/announcement.hpp"
#include "model/event.hpp"

#include <span>

namespace rdmad {

using Events = std::vector<Event>;

// `round_trips` counts the times that the port was announced to leave its state in `before` (active or
// not) and return to it. They come first, as transient events.
Events diff(const DeviceInfo& device, const Port& before, const Port& after, uint32_t round_trips = 0);
Events diff(const DeviceInfo& before, const DeviceInfo& after);

Record health_details(const Health& before, const Health& after);

Event port_state_event(const DeviceInfo& device, const Port& port, PortState from, PortState to,
                       bool transient);

// The events that bring a device from nothing to `device`, by way of what was announced since it
// registered as `first_name`.
Events birth_events(const Device& device, const std::string& first_name, std::span<const Announcement> since);

} // namespace rdmad
