#pragma once

#include "model/port.hpp"

#include <set>

namespace rdmad {

// A netdev of this namespace.
struct Link {
    Netdev netdev;
    std::string kind;
    bool admin_up = false;
    bool carrier = false;
    std::optional<uint32_t> carrier_downs;
    std::optional<NetdevIndex> lower;
    std::optional<NetdevIndex> master;
    std::optional<NetdevIndex> active_member;
    std::optional<uint16_t> pkey;
    // On an IPoIB netdev that is not a P_Key child.
    std::optional<uint64_t> port_guid;

    bool operator==(const Link&) const = default;
    bool running() const { return admin_up && carrier; }
};

// The last eight bytes of an IPoIB address; the subnet prefix before them can change.
std::optional<uint64_t> ipoib_port_guid(std::span<const uint8_t> address);

// What a netdev did between two notices: true for coming up, false for going down.
std::vector<bool> carrier_transitions(const Link& before, const Link& after);

class LinkTable {
public:
    const std::map<NetdevIndex, Link>& links() const { return links_; }
    const Link* find(NetdevIndex index) const;
    void set(Link link);
    void erase(NetdevIndex index);

    // The netdev, all that it stands on, and the other members of its bond.
    std::set<NetdevIndex> affected_by(NetdevIndex index) const;
    NetdevStack stack_of(const Port& port) const;
    // Gives it the name that it has now.
    void update_name(Netdev& netdev) const;

private:
    using Edges = std::set<std::pair<NetdevIndex, NetdevIndex>>;

    const Link* find_ipoib(const Port& port) const;
    Bond describe_bond(const Link& bond) const;

    std::map<NetdevIndex, Link> links_;
    Edges lower_to_upper_;
    Edges upper_to_lower_;
    std::set<std::pair<uint64_t, NetdevIndex>> by_port_guid_;
};

} // namespace rdmad
