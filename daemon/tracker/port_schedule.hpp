#pragma once

#include "base/backoff.hpp"
#include "tracker/reads.hpp"

namespace rdmad {

// When to read a port although nothing has just asked for it: follow-ups, polls and retries.
class PortSchedule {
public:
    // GID tables change some time after the notice that prompts it, so they are read again a few times.
    void follow_up(Parts parts, bool repeatedly, Time time);
    // After each read of its status. An `interval` of zero stops the polls.
    void plan_poll(Duration interval, bool never_active, bool has_events, Time time);

    void fail(Parts parts, Time time);
    void succeed(Parts parts);
    const Backoff& backoff() const { return backoff_; }

    Parts take_due(Time time);
    Time next_due() const;

private:
    Parts follow_up_parts_ = Parts::none;
    size_t follow_ups_done_ = 0;
    bool repeats_ = false;
    Time follow_up_at_ = never;

    Time poll_at_ = never;
    Duration poll_gap_{};
    bool has_events_ = false;
    unsigned polls_ = 0;

    Backoff backoff_;
    Parts failed_parts_ = Parts::none;
    Time retry_at_ = never;
};

} // namespace rdmad
