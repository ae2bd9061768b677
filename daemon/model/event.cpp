#include "model/event.hpp"

namespace rdmad {

const char* name_of(EventKind kind)
{
    return std::array{"device-added",    "device-removed", "device-renamed", "netdev-attached",
                      "netdev-detached", "netdev-renamed", "port-state",     "port-changed",
                      "port-ready",      "gid-added",      "gid-removed",    "preferred-gid-changed",
                      "counter-errors",  "counter-reset",  "health",         "resync",
                      "unknown"}
        .at(raw(kind));
}

Record Event::details() const
{
    Record record;
    record.reserve(extras.size() + 7);
    if (device_index)
        record.emplace_back("device_index", raw(*device_index));
    if (!device.empty())
        record.emplace_back("device", device);
    if (!pci_address.empty())
        record.emplace_back("pci_address", pci_address);
    if (port)
        record.emplace_back("port", raw(*port));
    if (netdev && netdev->index != NetdevIndex::unknown)
        record.emplace_back("netdev_index", raw(netdev->index));
    if (netdev && !netdev->name.empty())
        record.emplace_back("netdev", netdev->name);
    if (transient)
        record.emplace_back("transient", true);
    record.insert(record.end(), extras.begin(), extras.end());
    return record;
}

Event device_event(EventKind kind, const DeviceInfo& device, Record extras)
{
    return {.kind = kind,
            .device_index = device.index,
            .device = device.name,
            .pci_address = device.identity.placement.pci_address,
            .extras = std::move(extras)};
}

Event port_event(EventKind kind, const DeviceInfo& device, const Port& port, Record extras)
{
    Event event = device_event(kind, device, std::move(extras));
    event.port = port.number;
    event.netdev = port.stack.netdev;
    return event;
}

} // namespace rdmad
