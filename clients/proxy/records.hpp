#pragma once

// The values of the bus API; dbus/*.xml says what they mean.
//
// A record lists its fields once, under their names on the bus, and both decoding and JSON follow that
// list. It is an a{sv} or, if it has `leading_fields`, a struct of that many members and an a{sv} of the
// rest. An unknown number is an empty optional, and unknown text is empty.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace rdmad::client {

template <typename T>
concept Record = requires(T record)
{
    T::fields(record, [](const char*, auto&) {});
};

struct ObjectPath : std::string {};
// A member of an enumeration; "unknown" becomes empty.
struct Keyword : std::string {};

using CounterValues = std::map<std::string, uint64_t>;

struct Finding {
    std::string code, text, severity, seen, expected, cause, device;
    std::optional<uint32_t> port;

    static constexpr size_t leading_fields = 2;
    static void fields(auto& self, auto&& field)
    {
        field("code", self.code);
        field("text", self.text);
        field("severity", self.severity);
        field("seen", self.seen);
        field("expected", self.expected);
        field("cause", self.cause);
        field("device", self.device);
        field("port", self.port);
    }
};

struct Manager {
    std::string version, instance_id, source, health;
    bool kernel_events = false;
    uint64_t last_sequence = 0;
    std::vector<std::string> expected_ports;
    uint64_t minimum_counter_age_usec = 0;
    std::vector<Finding> health_reasons;

    static void fields(auto& self, auto&& field)
    {
        field("Version", self.version);
        field("InstanceId", self.instance_id);
        field("Source", self.source);
        field("KernelEvents", self.kernel_events);
        field("LastSequence", self.last_sequence);
        field("ExpectedPorts", self.expected_ports);
        field("MinimumCounterAgeUsec", self.minimum_counter_age_usec);
        field("Health", self.health);
        field("HealthReasons", self.health_reasons);
    }
};

struct Device {
    uint32_t index = 0;
    std::string name, node_guid, system_image_guid;
    Keyword node_type, protocol;
    std::string firmware_version, description, driver, board_id, hca_type, pci_address, sub_device_type;
    std::optional<int32_t> numa_node;
    std::optional<uint32_t> pcie_speed_mts, pcie_max_speed_mts, pcie_width_lanes, pcie_max_width_lanes;
    ObjectPath physical_function, parent;
    std::optional<uint32_t> virtual_function_number;
    std::vector<std::string> capabilities, device_nodes;
    bool stale = false;
    std::vector<Finding> faults;

    static void fields(auto& self, auto&& field)
    {
        field("Name", self.name);
        field("Index", self.index);
        field("NodeGuid", self.node_guid);
        field("SystemImageGuid", self.system_image_guid);
        field("NodeType", self.node_type);
        field("Protocol", self.protocol);
        field("FirmwareVersion", self.firmware_version);
        field("Description", self.description);
        field("Driver", self.driver);
        field("BoardId", self.board_id);
        field("HcaType", self.hca_type);
        field("PciAddress", self.pci_address);
        field("NumaNode", self.numa_node);
        field("PcieSpeedMts", self.pcie_speed_mts);
        field("PcieMaxSpeedMts", self.pcie_max_speed_mts);
        field("PcieWidthLanes", self.pcie_width_lanes);
        field("PcieMaxWidthLanes", self.pcie_max_width_lanes);
        field("PhysicalFunction", self.physical_function);
        field("VirtualFunctionNumber", self.virtual_function_number);
        field("SubDeviceType", self.sub_device_type);
        field("Parent", self.parent);
        field("Capabilities", self.capabilities);
        field("DeviceNodes", self.device_nodes);
        field("Stale", self.stale);
        field("Faults", self.faults);
    }
};

struct Bond {
    std::optional<uint32_t> index, members_up;
    std::string name, active_member;
    std::vector<std::string> members;

    static void fields(auto& self, auto&& field)
    {
        field("index", self.index);
        field("name", self.name);
        field("members", self.members);
        field("members_up", self.members_up);
        field("active_member", self.active_member);
    }
};

struct UpperNetdev {
    uint32_t index = 0;
    std::string name, kind;
    std::optional<uint16_t> pkey;

    static constexpr size_t leading_fields = 2;
    static void fields(auto& self, auto&& field)
    {
        field("index", self.index);
        field("name", self.name);
        field("kind", self.kind);
        field("pkey", self.pkey);
    }
};

struct Gid {
    uint32_t index = 0;
    std::string gid;
    Keyword type;
    std::optional<uint32_t> netdev_index;
    std::string netdev;
    bool foreign = false;

    static constexpr size_t leading_fields = 5;
    static void fields(auto& self, auto&& field)
    {
        field("index", self.index);
        field("gid", self.gid);
        field("type", self.type);
        field("netdev_index", self.netdev_index);
        field("netdev", self.netdev);
        field("foreign", self.foreign);
    }
};

struct Port {
    uint32_t number = 0;
    Keyword state, physical_state, link_layer, speed;
    std::optional<uint32_t> rate_mbps, width_lanes, mtu_bytes, lid, sm_lid, lmc, netdev_index;
    std::string subnet_prefix, netdev_name, health;
    std::vector<uint16_t> pkeys;
    std::optional<Bond> bond;
    std::vector<UpperNetdev> upper_netdevs;
    std::vector<Gid> gids;
    std::optional<int32_t> preferred_gid_index;
    bool ready = false;
    bool expected = false;
    uint64_t link_downs = 0;
    std::vector<Finding> health_reasons;

    bool is_active() const { return state == "active" || state == "active-defer"; }
    bool prefers(const Gid& entry) const { return preferred_gid_index == static_cast<int32_t>(entry.index); }

    static void fields(auto& self, auto&& field)
    {
        field("Number", self.number);
        field("State", self.state);
        field("PhysicalState", self.physical_state);
        field("LinkLayer", self.link_layer);
        field("RateMbps", self.rate_mbps);
        field("WidthLanes", self.width_lanes);
        field("Speed", self.speed);
        field("MtuBytes", self.mtu_bytes);
        field("Lid", self.lid);
        field("SmLid", self.sm_lid);
        field("Lmc", self.lmc);
        field("SubnetPrefix", self.subnet_prefix);
        field("PKeys", self.pkeys);
        field("NetdevIndex", self.netdev_index);
        field("NetdevName", self.netdev_name);
        field("Bond", self.bond);
        field("UpperNetdevs", self.upper_netdevs);
        field("Gids", self.gids);
        field("PreferredGidIndex", self.preferred_gid_index);
        field("Ready", self.ready);
        field("LinkDowns", self.link_downs);
        field("Expected", self.expected);
        field("Health", self.health);
        field("HealthReasons", self.health_reasons);
    }
};

struct GidFilter {
    std::string family, type, netdev, subnet;

    static void fields(auto& self, auto&& field)
    {
        field("family", self.family);
        field("type", self.type);
        field("netdev", self.netdev);
        field("subnet", self.subnet);
    }
};

struct GidChoice {
    std::optional<int32_t> index, nccl_index, ucx_index;
    std::string reason, gid, netdev;
    Keyword type;
    std::optional<bool> link_local;
    std::optional<uint32_t> netdev_index;
    std::vector<Finding> warnings;

    static void fields(auto& self, auto&& field)
    {
        field("index", self.index);
        field("gid", self.gid);
        field("type", self.type);
        field("link_local", self.link_local);
        field("netdev_index", self.netdev_index);
        field("netdev", self.netdev);
        field("reason", self.reason);
        field("nccl_index", self.nccl_index);
        field("ucx_index", self.ucx_index);
        field("warnings", self.warnings);
    }
};

struct Sample {
    CounterValues standard, legacy, driver;
    std::optional<uint64_t> tx_bytes, rx_bytes, tx_packets, rx_packets, time_usec;
    std::optional<double> tx_byte_rate, rx_byte_rate, tx_packet_rate, rx_packet_rate;
    std::vector<std::string> saturated;
    std::map<std::string, bool> optional;
    bool stale = false;

    static void fields(auto& self, auto&& field)
    {
        field("TxBytes", self.tx_bytes);
        field("RxBytes", self.rx_bytes);
        field("TxPackets", self.tx_packets);
        field("RxPackets", self.rx_packets);
        field("TxBytesPerSecond", self.tx_byte_rate);
        field("RxBytesPerSecond", self.rx_byte_rate);
        field("TxPacketsPerSecond", self.tx_packet_rate);
        field("RxPacketsPerSecond", self.rx_packet_rate);
        field("Standard", self.standard);
        field("Legacy", self.legacy);
        field("Driver", self.driver);
        field("Saturated", self.saturated);
        field("Optional", self.optional);
        field("SampleTimeUsec", self.time_usec);
        field("Stale", self.stale);
    }
};

using Samples = std::map<ObjectPath, Sample>;

struct CounterFacts {
    std::string set, name, kind, unit;
    std::optional<uint32_t> bits;

    static constexpr size_t leading_fields = 2;
    static void fields(auto& self, auto&& field)
    {
        field("set", self.set);
        field("name", self.name);
        field("kind", self.kind);
        field("unit", self.unit);
        field("bits", self.bits);
    }
};

struct QpCounterSet {
    uint32_t id = 0;
    std::string mode, qp_type;
    std::optional<uint32_t> pid;
    std::vector<uint32_t> qps;
    CounterValues counters;

    static void fields(auto& self, auto&& field)
    {
        field("id", self.id);
        field("mode", self.mode);
        field("pid", self.pid);
        field("qp_type", self.qp_type);
        field("qps", self.qps);
        field("counters", self.counters);
    }
};

struct QpCounters {
    std::string mode;
    std::vector<std::string> criteria;
    std::vector<QpCounterSet> sets;

    static void fields(auto& self, auto&& field)
    {
        field("mode", self.mode);
        field("criteria", self.criteria);
        field("sets", self.sets);
    }
};

struct ResourceHolder {
    std::optional<uint32_t> pid;
    std::string kernel;
    CounterValues counts;

    static void fields(auto& self, auto&& field)
    {
        field("pid", self.pid);
        field("kernel", self.kernel);
        field("counts", self.counts);
    }
};

struct Resources {
    CounterValues counts;
    std::vector<ResourceHolder> holders;
    bool truncated = false;

    static void fields(auto& self, auto&& field)
    {
        field("counts", self.counts);
        field("holders", self.holders);
        field("truncated", self.truncated);
    }
};

// Details stay a list, so that a kind of event that is newer than this client is shown whole.
struct Event {
    using Value = std::variant<std::string, bool, std::optional<uint32_t>, std::optional<int32_t>, uint64_t,
                               std::vector<std::string>, CounterValues>;

    std::string kind;
    ObjectPath path;
    uint64_t sequence = 0;
    uint64_t realtime_usec = 0;
    std::vector<std::pair<std::string, Value>> details;

    std::string text(std::string_view key) const { return detail<std::string>(key); }
    std::optional<uint32_t> number(std::string_view key) const
    {
        return detail<std::optional<uint32_t>>(key);
    }

private:
    template <typename T>
    T detail(std::string_view key) const
    {
        for (const auto& [name, value] : details)
            if (const T* held = std::get_if<T>(&value); held != nullptr && name == key)
                return *held;
        return {};
    }
};

struct HistoryPage {
    std::vector<Event> events;
    bool truncated = false;
    bool more = false;
};

} // namespace rdmad::client
