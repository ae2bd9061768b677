#pragma once

// From nldev's attributes to plain values.

#include "kernel/netlink_attributes.hpp"
#include "model/announcement.hpp"
#include "model/device.hpp"
#include "model/resources.hpp"

namespace rdmad::kernel {

struct NldevSystem {
    bool monitor = false;
    NetnsMode netns_mode = NetnsMode::unknown;
};

struct NldevDevice {
    DeviceIndex index{};
    // The bytes themselves, as sysfs paths need them.
    std::string raw_name;
    Identity identity;
};

struct NldevPort {
    PortStatus status;
    std::optional<Netdev> netdev;
};

struct VerbsNode {
    std::string name;
    std::string driver;
};

struct HardwareCounter {
    std::string name;
    std::optional<uint64_t> value;
    uint32_t index = 0;
    // Only optional counters have it.
    std::optional<bool> enabled;
};

NldevSystem parse_system(const Attributes& attributes);
std::optional<NldevDevice> parse_device(const Attributes& attributes);
NldevPort parse_port(const Attributes& attributes);
VerbsNode parse_verbs_node(const Attributes& attributes);
std::optional<Announcement> parse_notification(const Attributes& attributes);

std::vector<HardwareCounter> parse_hardware_counters(const Attributes& attributes);
QpCounters parse_qp_counter_mode(const Attributes& attributes);
std::vector<QpCounterSet> parse_qp_counter_sets(const Attributes& attributes);
Counts parse_resource_summary(const Attributes& attributes);
// Counts one QP, CQ or the like against its holder.
void add_resource(Resources& resources, const std::string& kind, const Attributes& entry);

} // namespace rdmad::kernel
