#include "proxy/inventory.hpp"

#include "dbus/names.hpp"
#include "proxy/decode.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/core.h>

namespace rdmad::client {

std::string PortView::name() const
{
    return port_name(device->name, port->number);
}

std::vector<DeviceView> Inventory::sorted_devices() const
{
    std::vector<DeviceView> views;
    for (const auto& [path, device] : devices) {
        DeviceView view{&path, &device, {}};
        const ObjectPath prefix{path + "/"};
        for (auto at = ports.lower_bound(prefix); at != ports.end() && at->first.starts_with(prefix); ++at)
            view.ports.push_back({&at->first, &device, &at->second});
        std::ranges::sort(view.ports, {}, [](const PortView& port) { return port.port->number; });
        views.push_back(std::move(view));
    }
    std::ranges::sort(views, [](const DeviceView& a, const DeviceView& b) {
        return strverscmp(a.device->name.c_str(), b.device->name.c_str()) < 0;
    });
    return views;
}

std::vector<PortView> Inventory::sorted_ports() const
{
    std::vector<PortView> views;
    for (const DeviceView& device : sorted_devices())
        views.insert(views.end(), device.ports.begin(), device.ports.end());
    return views;
}

std::optional<PortView> Inventory::find_port(const ObjectPath& path) const
{
    const auto port = ports.find(path);
    const auto device = devices.find(device_of(path));
    if (port == ports.end() || device == devices.end())
        return std::nullopt;
    return PortView{&port->first, &device->second, &port->second};
}

void Inventory::add_objects(Message& message)
{
    message.read_dictionary("oa{sa{sv}}",
                            [&](std::string_view path) { add_interfaces({std::string{path}}, message); });
}

void Inventory::add_interfaces(const ObjectPath& path, Message& message)
{
    message.read_dictionary("sa{sv}", [&](std::string_view interface) {
        if (!set_properties(path, interface, message))
            message.skip();
    });
}

bool Inventory::set_properties(const ObjectPath& path, std::string_view interface, Message& message)
{
    if (interface == names::port_interface)
        decode(message, ports[path]);
    else if (interface == names::device_interface)
        decode(message, devices[path]);
    else if (interface == names::manager_interface)
        decode(message, manager);
    else
        return false;
    return true;
}

ObjectPath device_of(const ObjectPath& port)
{
    return {port.substr(0, port.rfind("/port/"))};
}

std::string port_name(std::string_view device, uint32_t number)
{
    return fmt::format("{}/{}", device, number);
}

} // namespace rdmad::client
