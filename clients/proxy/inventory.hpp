#pragma once

#include "proxy/message.hpp"
#include "proxy/records.hpp"

namespace rdmad::client {

struct PortView {
    const ObjectPath* path;
    const Device* device;
    const Port* port;

    // As in mlx5_0/1.
    std::string name() const;
};

struct DeviceView {
    const ObjectPath* path;
    const Device* device;
    std::vector<PortView> ports;

    const std::string& name() const { return device->name; }
};

// The daemon's objects, or some of them, without their counters. Views last until it changes.
struct Inventory {
    Manager manager;
    std::map<ObjectPath, Device> devices;
    std::map<ObjectPath, Port> ports;

    // By name, with mlx5_2 before mlx5_10.
    std::vector<DeviceView> sorted_devices() const;
    std::vector<PortView> sorted_ports() const;
    std::optional<PortView> find_port(const ObjectPath& path) const;

    // Each reads its type from the message: a{oa{sa{sv}}}, a{sa{sv}} and a{sv}.
    void add_objects(Message& message);
    void add_interfaces(const ObjectPath& path, Message& message);
    // False for an interface that is not kept.
    bool set_properties(const ObjectPath& path, std::string_view interface, Message& message);
};

ObjectPath device_of(const ObjectPath& port);
std::string port_name(std::string_view device, uint32_t number);

} // namespace rdmad::client
