#pragma once

#include "model/device.hpp"
#include "model/health_policy.hpp"

namespace rdmad {

// What the health rules need to know about a port's past.
struct PortPast {
    struct ErrorTrend {
        // The increases within the limit's window.
        std::vector<std::pair<Time, uint64_t>> recent;
        std::optional<Time> exceeded_at;
        uint64_t increase = 0;
        Duration within{};
    };
    struct GidMove {
        Time time;
        int32_t from = -1;
        int32_t to = -1;
        uint64_t qps = 0;
    };

    bool was_active = false;
    std::optional<Time> inactive_since;
    std::optional<Time> init_since;
    std::optional<Time> recovered_at;
    uint64_t link_downs = 0;
    std::vector<Time> recent_downs;
    uint32_t best_mbps = 0;
    uint32_t best_lanes = 0;

    bool netdev_was_running = false;
    std::optional<Time> ipoib_down_since;
    bool bond_was_redundant = false;
    std::optional<Time> redundancy_lost_at;
    std::optional<GidMove> gid_move;

    std::map<std::string, ErrorTrend> errors;
    std::vector<std::string> saturated_errors;

    void observe(const Port& port, const HealthPolicy& policy, Time time);
    void observe_errors(const Counts& increases, Duration elapsed, const HealthPolicy& policy, Time time);
};

} // namespace rdmad
