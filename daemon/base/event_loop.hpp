#pragma once

// sd-event with owners. An exception from a callback ends the loop and is rethrown by run(), so that it
// never unwinds through C. A callback may destroy its own source.

#include "base/handle.hpp"
#include "base/time.hpp"

#include <exception>
#include <functional>

#include <systemd/sd-event.h>

namespace rdmad {

class EventLoop {
public:
    EventLoop();

    // Gives the status passed to exit().
    int run();
    void exit(int status);
    void fail(std::exception_ptr error);
    void enable_watchdog();
    sd_event* get() const { return event_.get(); }

private:
    Handle<sd_event, sd_event_unref> event_;
    std::exception_ptr failure_;
};

class EventSource {
public:
    using Callback = std::function<void()>;

    EventSource(const EventSource&) = delete;
    EventSource& operator=(const EventSource&) = delete;

protected:
    EventSource(EventLoop& loop, Callback callback) : loop_(loop), callback_(std::move(callback)) {}
    ~EventSource() = default;

    void adopt(int result, sd_event_source* source);
    int invoke(const Callback& callback) noexcept;
    int dispatch() noexcept { return invoke(callback_); }
    sd_event_source* source() const { return source_.get(); }

private:
    EventLoop& loop_;
    Callback callback_;
    Handle<sd_event_source, sd_event_source_disable_unref> source_;
};

class IoWatch : public EventSource {
public:
    IoWatch(EventLoop& loop, int fd, Callback on_ready, uint32_t events = EPOLLIN);

    void set_events(uint32_t events);
    void before_each_wait(Callback prepare);

private:
    Callback prepare_;
};

class Timer : public EventSource {
public:
    Timer(EventLoop& loop, Callback on_expiry);

    // `never` turns it off.
    void set(Time deadline);
    // Only ever brings the deadline forward.
    void set_by(Time deadline);
    Time deadline() const { return deadline_; }

private:
    Time deadline_ = never;
};

// Blocks the signal, so create it before any thread.
class SignalWatch : public EventSource {
public:
    SignalWatch(EventLoop& loop, int signal, Callback on_signal);
};

} // namespace rdmad
