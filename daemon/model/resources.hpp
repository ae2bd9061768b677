#pragma once

#include "base/time.hpp"
#include "model/record.hpp"

namespace rdmad {

struct Resources {
    // A process, or a kernel module by name.
    using Holder = std::variant<uint32_t, std::string>;

    Time time;
    Counts counts;
    std::map<Holder, Counts> holders;
    // Without the management QPs that every port has.
    std::map<PortNumber, uint64_t> data_qps;
    bool truncated = false;

    // If there were too many to look at, those of the whole device.
    uint64_t qps_on(PortNumber port) { return truncated && data_qps.empty() ? counts["qp"] : data_qps[port]; }
};

struct QpGrouping {
    bool by_type = false;
    bool by_pid = false;
};

struct QpCounterSet {
    uint32_t id = 0;
    std::string mode;
    std::optional<uint32_t> pid;
    std::string qp_type;
    std::vector<uint32_t> qps;
    Counts counters;
};

struct QpCounters {
    Time time;
    std::string mode;
    QpGrouping grouping;
    std::vector<QpCounterSet> sets;
};

} // namespace rdmad
