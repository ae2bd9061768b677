#pragma once

#include <chrono>
#include <cstdint>

namespace rdmad {

using namespace std::chrono_literals;

using Duration = std::chrono::microseconds;
// On Linux this is CLOCK_MONOTONIC, the clock of sd-event and of the bus API.
using Time = std::chrono::time_point<std::chrono::steady_clock, Duration>;

inline constexpr Time never = Time::max();

inline Time now()
{
    return std::chrono::time_point_cast<Duration>(std::chrono::steady_clock::now());
}

template <typename Clock, typename Unit>
uint64_t to_usec(std::chrono::time_point<Clock, Unit> time)
{
    return static_cast<uint64_t>(std::chrono::duration_cast<Duration>(time.time_since_epoch()).count());
}

inline double to_seconds(Duration span)
{
    return std::chrono::duration<double>(span).count();
}

} // namespace rdmad
