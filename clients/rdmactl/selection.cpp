#include "rdmactl/selection.hpp"

#include "dbus/names.hpp"
#include "rdmactl/wording.hpp"

#include <fmt/core.h>

namespace rdmad::client {
namespace {

using InterfaceByPath = std::map<ObjectPath, const char*>;

Inventory fetch(Bus& bus, const InterfaceByPath& objects)
{
    std::vector<Message> requests;
    for (const auto& [path, interface] : objects)
        requests.push_back(calls::get_all(bus, path, interface));
    std::vector<Message> replies = bus.call_all(requests);

    Inventory inventory;
    auto reply = replies.begin();
    for (const auto& [path, interface] : objects) {
        if (!reply->is_unknown_object()) {
            reply->throw_if_error();
            inventory.set_properties(path, interface, *reply);
        }
        ++reply;
    }
    return inventory;
}

} // namespace

void Failures::throw_if_any() const
{
    std::vector<std::string> parts;
    for (const auto& [reason, objects] : objects_) {
        const std::string others =
            objects.size() > 1 ? " and " + count_text(objects.size() - 1, "other") : "";
        parts.push_back(fmt::format("cannot read {}{}: {}", objects.front(), others, reason));
    }
    if (!parts.empty())
        throw std::runtime_error{join(parts, "; ")};
}

Selection select_existing(Bus& bus, const std::vector<std::string>& names)
{
    if (names.empty())
        return {ask<Inventory>(bus, calls::get_managed_objects(bus)), {}};

    std::vector<Message> lookups;
    lookups.reserve(names.size());
    for (const std::string& name : names)
        lookups.push_back(calls::find_ports(bus, name));
    std::vector<Message> found = bus.call_all(lookups);

    Selection selection;
    InterfaceByPath objects;
    for (size_t i = 0; i < names.size(); ++i) {
        const Paths& ports = selection.matches.emplace_back(parse<Paths>(found[i]));
        for (const ObjectPath& port : ports) {
            objects[port] = names::port_interface;
            objects[device_of(port)] = names::device_interface;
        }
        if (!ports.empty())
            continue;
        // A device whose ports cannot be listed still has its faults to show.
        const auto devices = ask<Paths>(bus, calls::find_devices(bus, names[i]));
        if (devices.empty())
            selection.unmatched.push_back(names[i]);
        for (const ObjectPath& device : devices)
            objects[device] = names::device_interface;
    }
    selection.inventory = fetch(bus, objects);
    return selection;
}

Selection select(Bus& bus, const std::vector<std::string>& names)
{
    Selection selection = select_existing(bus, names);
    if (!selection.unmatched.empty())
        throw std::runtime_error{
            fmt::format("no RDMA device, port or netdev is named '{}'", selection.unmatched.front())};
    return selection;
}

ObjectPath select_one_port(Bus& bus, const std::string& name)
{
    const auto ports = ask<Paths>(bus, calls::find_ports(bus, name));
    if (ports.size() == 1)
        return ports.front();

    const Selection selection = select(bus, {name});
    std::vector<std::string> candidates;
    for (const PortView& port : selection.inventory.sorted_ports())
        candidates.push_back(port.name());
    if (candidates.empty())
        throw std::runtime_error{fmt::format("'{}' has no port", name)};
    throw std::runtime_error{fmt::format("'{}' is ambiguous; name one of {}", name, join(candidates))};
}

} // namespace rdmad::client
