#pragma once

// The parts of `rdmactl counters` that show, and may first change, what the hardware counts.

#include "rdmactl/verbs.hpp"

namespace rdmad::client {

void optional_counters(Bus& bus, const Invocation& invocation, const CountersOptions& options);
void qp_counters(Bus& bus, const Invocation& invocation, const CountersOptions& options);

} // namespace rdmad::client
