#pragma once

#include "base/time.hpp"
#include "model/counters.hpp"
#include "model/port.hpp"

namespace rdmad {

struct PcieLink {
    std::optional<uint32_t> speed_mts;
    std::optional<uint32_t> max_speed_mts;
    std::optional<uint32_t> lanes;
    std::optional<uint32_t> max_lanes;

    bool operator==(const PcieLink&) const = default;
};

// Where a device sits. Finding this out never touches the device, so exclusions are decided on it.
struct Placement {
    std::string driver;
    std::string pci_address;

    bool operator==(const Placement&) const = default;
};

struct Identity {
    Placement placement;
    std::string node_guid;
    std::string system_image_guid;
    NodeType node_type = NodeType::unknown;
    Protocol protocol = Protocol::unknown;
    std::string firmware_version;
    std::string description;
    std::string board_id;
    std::string hca_type;
    int32_t numa_node = -1;
    PcieLink pcie;
    std::string physical_function_address;
    std::optional<uint32_t> virtual_function_number;
    std::string sub_device_type;
    std::string parent_name;
    uint64_t capability_flags = 0;
    std::vector<std::string> device_nodes;

    bool operator==(const Identity&) const = default;
    bool is_virtual_function() const { return !physical_function_address.empty(); }
};

// A device without its ports.
struct DeviceInfo {
    DeviceIndex index{};
    std::string name;
    Identity identity;
    std::optional<DeviceIndex> physical_function;
    std::optional<DeviceIndex> parent;
    std::optional<Time> stale_since;
    std::optional<Time> fatal_at;
    std::string read_error;
    std::vector<Finding> faults;

    bool operator==(const DeviceInfo&) const = default;
};

struct CounterSamples {
    CounterSample latest;
    // What the bus properties show.
    CounterSample background;
    // The set of counters was changed after `latest`.
    bool outdated = false;

    bool is_fresh(Time oldest) const { return latest.taken() && !outdated && latest.time >= oldest; }
};

struct Device {
    DeviceInfo info;
    std::map<PortNumber, Port> ports;
    // One for each port, and one for the device if it has counters of its own.
    std::map<Scope, CounterSamples> counters;
};

std::vector<std::string> capability_names(uint64_t flags);

} // namespace rdmad
