#pragma once

#include "base/time.hpp"

#include <algorithm>

namespace rdmad {

// After a failure, waits 100 ms, then 1 s, doubling up to a minute.
class Backoff {
public:
    void fail(Time time)
    {
        const Duration doubled = 500ms * (1U << std::min(failures_, 7U));
        retry_at_ = time + (failures_ == 0 ? 100ms : std::min<Duration>(doubled, 1min));
        failures_ = std::min(failures_ + 1, 8U);
    }
    void succeed() { *this = {}; }

    bool allows(Time time) const { return time >= retry_at_; }
    Time retry_at() const { return retry_at_; }
    bool failing() const { return failures_ > 0; }
    // One failure proves little: it is what a device on its way out looks like.
    bool confirmed() const { return failures_ > 1; }

private:
    unsigned failures_ = 0;
    Time retry_at_;
};

} // namespace rdmad
