#pragma once

#include "model/device.hpp"

namespace rdmad {

struct HostInfo {
    bool kernel_events = false;
    NetnsMode netns_mode = NetnsMode::unknown;
    std::vector<std::string> expected_ports;
    Duration minimum_counter_age{};
    Health health{HealthLevel::ok, {}};

    bool operator==(const HostInfo&) const = default;
};

struct Address {
    DeviceIndex device{};
    Scope port;

    auto operator<=>(const Address&) const = default; // NOLINT(modernize-use-nullptr)
};

// The whole model. A device stays at one address in memory for as long as it is here.
struct Host {
    HostInfo info;
    std::map<DeviceIndex, Device> devices;

    std::vector<Address> find_devices(std::string_view name) const;
    std::vector<Address> find_ports(std::string_view name) const;
    std::vector<Address> all_counters() const;
    // Null if there is no such device, or no counters there.
    const CounterSamples* find_counters(const Address& address) const;
    std::optional<DeviceIndex> physical_function_of(const Identity& identity) const;
    std::optional<DeviceIndex> parent_of(const Identity& identity) const;
};

// Whether `name` is DEVICE/PORT, DEVICE:PORT, DEVICE, a PCI address or a netdev of this port.
bool names_port(std::string_view name, const DeviceInfo& device, const Port& port);

} // namespace rdmad
