#pragma once

#include "proxy/records.hpp"

namespace rdmad::client {

// In the shape of `rdma monitor`: "[NETDEV_ATTACH]\tdev 7 mlx5_2 port 1 netdev 11 eth4".
std::string event_text(const Event& event);
// In local time, as in 2025-03-01T12:00:00.000000.
std::string event_time(const Event& event);

enum class EventFormat : uint8_t { text, timed_text, json };

void print_event(const Event& event, EventFormat format);

} // namespace rdmad::client
