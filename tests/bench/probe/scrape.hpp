#pragma once

#include "timing.hpp"

#include <cstdint>
#include <string>

namespace rdmad::probe {

// Fetches /metrics from loopback. Also reports the number of "samples" in each answer, and as its "age" the
// highest value of age_metric, which is in seconds, where there is one.
void time_scrapes(const Schedule& schedule, uint16_t tcp_port, const std::string& age_metric);

} // namespace rdmad::probe
