#pragma once

// Times requests, from sending one to holding the whole answer.

#include "child.hpp"
#include "timing.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace rdmad::probe {

void time_command(const Schedule& schedule, const Command& command);
// Until it owns its bus name, which it takes once everything is exported.
void time_daemon_start(const Schedule& schedule, const Command& command);

void time_inventory(const Schedule& schedule);
void time_port_state(const Schedule& schedule, const std::string& port);
void time_gid_choice(const Schedule& schedule, const std::string& port);
// Also reports the "age" of each sample on arrival.
void time_port_counters(const Schedule& schedule, const std::string& port);

// One connection for each phase, reading all counters once a second at that offset.
void read_counters_each_second(const Schedule& schedule, const std::vector<unsigned>& phases_ms,
                               unsigned max_age_ms);

} // namespace rdmad::probe
