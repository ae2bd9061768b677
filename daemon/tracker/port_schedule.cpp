#include "tracker/port_schedule.hpp"

namespace rdmad {
namespace {

constexpr std::array<Duration, 5> follow_up_gaps{10ms, 40ms, 200ms, 750ms, 3s};
constexpr Duration longest_poll_gap = 30s;
// Each P_Key is a query of the driver.
constexpr unsigned polls_per_full_read = 5;

} // namespace

void PortSchedule::follow_up(Parts parts, bool repeatedly, Time time)
{
    follow_up_parts_ |= parts;
    follow_ups_done_ = 0;
    repeats_ = repeatedly;
    follow_up_at_ = std::min(follow_up_at_, time + follow_up_gaps.front());
}

void PortSchedule::plan_poll(Duration interval, bool never_active, bool has_events, Time time)
{
    has_events_ = has_events;
    poll_gap_ = never_active ? std::max(interval, std::min(2 * poll_gap_, longest_poll_gap)) : interval;
    poll_at_ = interval == 0us ? never : time + poll_gap_;
}

void PortSchedule::fail(Parts parts, Time time)
{
    backoff_.fail(time);
    failed_parts_ |= parts;
    retry_at_ = backoff_.retry_at();
}

void PortSchedule::succeed(Parts parts)
{
    if (!includes(parts, failed_parts_)) {
        // It answers again, so there is no reason to wait with the rest.
        if (includes(parts, Parts::status) && includes(failed_parts_, Parts::status))
            retry_at_ = {};
        else
            retry_at_ = backoff_.retry_at();
        return;
    }
    backoff_.succeed();
    failed_parts_ = Parts::none;
    retry_at_ = never;
}

Parts PortSchedule::take_due(Time time)
{
    Parts due = Parts::none;
    if (time >= follow_up_at_) {
        due |= follow_up_parts_;
        const bool more = repeats_ && ++follow_ups_done_ < follow_up_gaps.size();
        follow_up_at_ = more ? time + follow_up_gaps.at(follow_ups_done_) : never;
        follow_up_parts_ = more ? follow_up_parts_ : Parts::none;
    }
    if (time >= poll_at_) {
        due |= !has_events_ && ++polls_ % polls_per_full_read == 0 ? Parts::all : Parts::status;
        poll_at_ = never;
    }
    if (!backoff_.failing())
        return due;

    // A failing port is read only at the pace of its retries.
    failed_parts_ |= due;
    if (time < retry_at_)
        return Parts::none;
    retry_at_ = never;
    return failed_parts_;
}

Time PortSchedule::next_due() const
{
    return std::min({follow_up_at_, poll_at_, retry_at_});
}

} // namespace rdmad
