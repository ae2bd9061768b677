#pragma once

#include "base/event_loop.hpp"
#include "model/event.hpp"

namespace rdmad {

// Whether systemd has connected our standard error to the journal.
bool stderr_is_journal();

// Writes events to the journal with structured fields, or to the debug log when not run as a service.
class Journal {
public:
    explicit Journal(EventLoop& loop);

    void write(const Event& event);

private:
    void end_window();

    bool connected_ = stderr_is_journal();
    Timer window_;
    unsigned written_ = 0;
    unsigned suppressed_ = 0;
};

} // namespace rdmad
