#include "model/history.hpp"

namespace rdmad {

const Event& History::add(Event event)
{
    event.sequence = ++last_sequence_;
    event.realtime_usec = to_usec(std::chrono::system_clock::now());
    events_.push_back(std::move(event));
    set_capacity(capacity_);
    return events_.back();
}

void History::set_capacity(size_t capacity)
{
    capacity_ = std::max<size_t>(capacity, 1);
    while (events_.size() > capacity_)
        events_.pop_front();
}

History::Page History::after(uint64_t sequence, size_t limit) const
{
    const uint64_t dropped = last_sequence_ - events_.size();
    Page page{.truncated = sequence < dropped};
    uint64_t position = page.truncated ? 0 : sequence - dropped;
    for (; position < events_.size() && page.events.size() < limit; ++position)
        page.events.push_back(&events_[position]);
    page.more = position < events_.size();
    return page;
}

} // namespace rdmad
