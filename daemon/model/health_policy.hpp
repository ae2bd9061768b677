#pragma once

#include "base/time.hpp"

#include <map>
#include <optional>
#include <string>

namespace rdmad {

struct ErrorLimit {
    uint64_t count = 0;
    Duration window{};

    bool operator==(const ErrorLimit&) const = default;
};

// docs/health.md gives the source of each default.
struct HealthPolicy {
    Duration warning_hold = 10min;
    Duration init_timeout = 30s;
    Duration settle_time = 5s;
    uint32_t flap_count = 3;
    Duration flap_window = 1h;
    bool check_pcie = true;
    std::optional<uint32_t> expected_mbps;
    std::optional<uint32_t> expected_lanes;
    // Without a list of expected ports, the rate and the width are expected of every port.
    bool expect_of_every_port = true;
    std::map<std::string, ErrorLimit> error_limits{
        {"symbol_error", {120, 1h}},
        {"link_error_recovery", {5, 1min}},
        {"local_link_integrity_errors", {0, 1h}},
        {"excessive_buffer_overrun_errors", {0, 1h}},
        {"port_rcv_errors", {10, 1s}},
        {"port_xmit_discards", {100, 1s}},
        {"local_ack_timeout_err", {1, 1s}},
        {"roce_slow_restart", {10, 1s}},
        {"no_completion_cmds", {0, 1h}},
    };

    bool operator==(const HealthPolicy&) const = default;
};

} // namespace rdmad
