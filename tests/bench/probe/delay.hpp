#pragma once

// How much later than a listener on the kernel a client of the daemon hears of a change.

#include "timing.hpp"
#include "witness.hpp"

#include <string>
#include <vector>

namespace rdmad::probe {

struct Stimulus {
    std::string file;
    // Written to the file in turn, one in each round.
    std::vector<std::string> changes;
    // Written after each round, and not measured.
    std::string undo;
};

// Reports each delay as "time" and, between the rounds, "ping" round trips to the daemon.
void time_delays(const Schedule& schedule, const Stimulus& stimulus, Witness& kernel, Witness& client);

} // namespace rdmad::probe
