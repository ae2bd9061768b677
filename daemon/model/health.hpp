#pragma once

#include "model/host.hpp"
#include "model/port_past.hpp"

namespace rdmad {

struct Verdict {
    Health health;
    // When the mere passing of time will change it.
    Time valid_until = never;
};

Verdict judge_port(const DeviceInfo& device, const Port& port, const PortPast& past,
                   const HealthPolicy& policy, Time time);
// From the verdicts of the ports and from the expected ports that are missing.
Health judge_host(const Host& host);

std::vector<Finding> faults_of(const Device& device);

inline constexpr std::string_view port_missing_code = "port-missing";

} // namespace rdmad
