#pragma once

#include "base/time.hpp"

#include <cstdint>
#include <optional>

namespace rdmad {

// The ups and downs that were announced for a port and that no read has accounted for.
//
// An announcement is not proof: a carrier can come before the port is active, and a bond member can lose
// it while the port stays up. So only whole round trips count. One last announcement that the read
// contradicts waits a while, since the read may already have seen what the next one will say.
class Transitions {
public:
    void announce(bool active, Time time);
    // Announcements that came after ours.
    void append(const Transitions& later);
    bool empty() const { return changes_ == 0; }

    // How many changes of state they make for a port that starts as `was_active`.
    uint32_t moves_from(bool was_active) const;
    // How often the port left `was_active` and came back, before a read found it `is_active`.
    uint32_t settle(bool was_active, bool is_active, Time time);

private:
    bool first() const { return last_ == (changes_ % 2 == 1); }

    // They alternate, so the last one and a count describe them all.
    uint32_t changes_ = 0;
    bool last_ = false;
    Time last_time_;
    bool contradicted_ = false;
};

// The kernel delivers each verbs event from a work item of its own, so those of a quick flap can overtake
// each other. That shows as a port coming up twice, next to a down that has no place.
class EventReorderer {
public:
    // Adds what this event stands for to `transitions`.
    void announce(bool active, Time time, Transitions& transitions);

private:
    bool last_ = true;
    std::optional<Time> spare_up_;
    std::optional<Time> spare_down_;
};

} // namespace rdmad
