#pragma once

#include "model/event.hpp"

#include <deque>

namespace rdmad {

// Numbers the events and keeps the latest.
class History {
public:
    struct Page {
        std::vector<const Event*> events;
        bool truncated = false;
        bool more = false;
    };

    explicit History(size_t capacity) : capacity_(capacity) {}

    const Event& add(Event event);
    void set_capacity(size_t capacity);
    uint64_t last_sequence() const { return last_sequence_; }
    Page after(uint64_t sequence, size_t limit) const;

private:
    size_t capacity_;
    uint64_t last_sequence_ = 0;
    std::deque<Event> events_;
};

} // namespace rdmad
