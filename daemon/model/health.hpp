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
// From the verdicts of the ports and from what has no port to report it.
Health judge_host(const Host& host);

std::vector<Finding> faults_of(const Device& device);

// Whether this reason of the host is one of its ports' own.
bool is_of_a_port(const Finding& reason);

} // namespace rdmad
