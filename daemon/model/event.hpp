#pragma once

#include "model/host.hpp"

namespace rdmad {

enum class EventKind : uint8_t {
    device_added,
    device_removed,
    device_renamed,
    netdev_attached,
    netdev_detached,
    netdev_renamed,
    port_state,
    port_changed,
    port_ready,
    gid_added,
    gid_removed,
    preferred_gid_changed,
    counter_errors,
    counter_reset,
    health,
    resync,
    unknown,
};

const char* name_of(EventKind kind);

struct Event {
    EventKind kind = EventKind::unknown;
    std::optional<DeviceIndex> device_index;
    std::string device;
    std::string pci_address;
    Scope port;
    std::optional<Netdev> netdev;
    // Over before it could be read.
    bool transient = false;
    // False for a device that never had an object on the bus.
    bool has_object = true;
    Record extras;

    uint64_t sequence = 0;
    uint64_t realtime_usec = 0;

    // The subject, then the extras.
    Record details() const;
};

Event device_event(EventKind kind, const DeviceInfo& device, Record extras = {});
Event port_event(EventKind kind, const DeviceInfo& device, const Port& port, Record extras = {});

} // namespace rdmad
