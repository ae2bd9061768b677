#include "timing.hpp"

#include <thread>

#include <fmt/core.h>

namespace rdmad::probe {

void Schedule::pause() const
{
    std::this_thread::sleep_for(std::chrono::milliseconds(pause_ms));
}

void report(std::string_view label, double value)
{
    fmt::print("{} {}\n", label, value);
}

void report(std::string_view label, Duration span)
{
    report(label, static_cast<double>(span.count()));
}

Duration time_of(const std::function<void()>& work)
{
    const auto start = now();
    work();
    return now() - start;
}

void repeat(const Schedule& schedule, const std::function<Duration()>& round)
{
    for (unsigned i = 0; i <= schedule.rounds; ++i) {
        schedule.pause();
        report(i == 0 ? "warm-up" : "time", round());
    }
}

} // namespace rdmad::probe
