#pragma once

#include "base/time.hpp"

#include <functional>
#include <string_view>

namespace rdmad::probe {

struct Schedule {
    unsigned rounds = 1;
    // Idle time before each round.
    unsigned pause_ms = 0;

    void pause() const;
};

// The probe's output is lines of "LABEL VALUE"; times are in microseconds.
void report(std::string_view label, double value);
void report(std::string_view label, Duration span);

Duration time_of(const std::function<void()>& work);

// Reports what each round gives as "time", after one round to warm the caches.
void repeat(const Schedule& schedule, const std::function<Duration()>& round);

} // namespace rdmad::probe
