#pragma once

#include "model/gid.hpp"
#include "model/record.hpp"

namespace rdmad {

struct Rate {
    uint32_t mbps = 0;
    std::optional<uint32_t> lanes;
    Speed speed = Speed::unknown;

    bool operator==(const Rate&) const = default;
};

// What one query of a port gives.
struct PortStatus {
    PortState state = PortState::unknown;
    PhysicalState physical_state = PhysicalState::unknown;
    LinkLayer link_layer = LinkLayer::unknown;
    std::optional<Rate> rate;
    std::optional<uint32_t> lid;
    std::optional<uint32_t> sm_lid;
    std::optional<uint32_t> lmc;
    std::optional<uint64_t> subnet_prefix;

    bool operator==(const PortStatus&) const = default;
    std::optional<uint32_t> mbps() const { return rate ? std::optional{rate->mbps} : std::nullopt; }
    std::optional<uint32_t> lanes() const { return rate ? rate->lanes : std::nullopt; }
    Speed speed() const { return rate ? rate->speed : Speed::unknown; }
};

struct Bond {
    Netdev netdev;
    std::vector<std::string> members;
    uint32_t members_up = 0;
    std::string active_member;

    bool operator==(const Bond&) const = default;
};

struct UpperNetdev {
    Netdev netdev;
    std::string kind;
    std::optional<uint16_t> pkey;

    bool operator==(const UpperNetdev&) const = default;
};

// A port's netdev and all that stands on it.
struct NetdevStack {
    std::optional<Netdev> netdev;
    bool admin_up = false;
    bool running = false;
    std::optional<Bond> bond;
    std::vector<UpperNetdev> uppers;

    bool operator==(const NetdevStack&) const = default;
};

struct Port {
    PortNumber number{};

    // As read.
    PortStatus status;
    std::optional<uint32_t> mtu;
    std::vector<uint16_t> pkeys;
    GidTable gids;
    std::optional<Netdev> bound_netdev;
    // It has left this namespace since, so its index may now be another netdev's.
    bool bound_netdev_left = false;
    std::string read_error;

    // Derived.
    NetdevStack stack;
    int32_t preferred_gid = -1;
    bool ready = false;
    bool expected = false;
    uint64_t link_downs = 0;
    Health health;

    bool operator==(const Port&) const = default;
    bool active() const { return is_active(status.state); }
    bool is_infiniband() const { return status.link_layer == LinkLayer::infiniband; }
    bool is_ethernet() const { return status.link_layer == LinkLayer::ethernet; }
};

} // namespace rdmad
