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

// Judges the host by the verdicts of its ports and by what has no port to report it. It is told of each
// change, so that a verdict costs the same however many ports are well.
class HostJudge {
public:
    void review(const Device& device);
    void forget(DeviceIndex device) { by_device_.erase(device); }
    // After a change of the expected ports, or of the names that any port goes by.
    void review_names(const Host& host);
    Health verdict() const;

private:
    std::vector<Finding> missing_;
    std::map<DeviceIndex, std::vector<Finding>> by_device_;
};

std::vector<Finding> faults_of(const Device& device);

// Whether this reason of the host is one of its ports' own.
bool is_of_a_port(const Finding& reason);

} // namespace rdmad
