#include "base/event_loop.hpp"

#include <csignal>
#include <system_error>

namespace rdmad {
namespace {

// The default of 250 ms would show in every follow-up read.
constexpr uint64_t timer_accuracy_usec = 1000;

int check(int result)
{
    if (result < 0)
        throw std::system_error(-result, std::generic_category(), "event loop");
    return result;
}

} // namespace

EventLoop::EventLoop()
{
    sd_event* event = nullptr;
    check(sd_event_new(&event));
    event_.reset(event);
}

int EventLoop::run()
{
    const int status = sd_event_loop(get());
    if (failure_)
        std::rethrow_exception(failure_);
    return check(status);
}

void EventLoop::exit(int status)
{
    sd_event_exit(get(), status);
}

void EventLoop::fail(std::exception_ptr error)
{
    if (!failure_)
        failure_ = std::move(error);
    exit(EXIT_FAILURE);
}

void EventLoop::enable_watchdog()
{
    check(sd_event_set_watchdog(get(), 1));
}

void EventSource::adopt(int result, sd_event_source* source)
{
    check(result);
    source_.reset(source);
}

int EventSource::invoke(const Callback& callback) noexcept
{
    EventLoop& loop = loop_;
    try {
        // A copy, because the call may destroy this source.
        Callback{callback}();
    } catch (...) {
        loop.fail(std::current_exception());
    }
    return 0;
}

IoWatch::IoWatch(EventLoop& loop, int fd, Callback on_ready, uint32_t events)
    : EventSource(loop, std::move(on_ready))
{
    sd_event_source* added = nullptr;
    const int result = sd_event_add_io(
        loop.get(), &added, fd, events,
        [](sd_event_source*, int, uint32_t, void* self) { return static_cast<IoWatch*>(self)->dispatch(); },
        this);
    adopt(result, added);
}

void IoWatch::set_events(uint32_t events)
{
    check(sd_event_source_set_io_events(source(), events));
}

void IoWatch::before_each_wait(Callback prepare)
{
    prepare_ = std::move(prepare);
    check(sd_event_source_set_prepare(source(), [](sd_event_source*, void* self) {
        auto* watch = static_cast<IoWatch*>(self);
        return watch->invoke(watch->prepare_);
    }));
}

Timer::Timer(EventLoop& loop, Callback on_expiry) : EventSource(loop, std::move(on_expiry))
{
    sd_event_source* added = nullptr;
    const int result = sd_event_add_time(
        loop.get(), &added, CLOCK_MONOTONIC, UINT64_MAX, timer_accuracy_usec,
        [](sd_event_source*, uint64_t, void* self) {
            auto* timer = static_cast<Timer*>(self);
            timer->deadline_ = never;
            return timer->dispatch();
        },
        this);
    adopt(result, added);
}

void Timer::set(Time deadline)
{
    // Destructors can get here after the loop has ended, when sd-event refuses changes.
    if (deadline == deadline_ || sd_event_get_state(sd_event_source_get_event(source())) == SD_EVENT_FINISHED)
        return;
    deadline_ = deadline;
    // Only at time 0 does sd-event not use up the accuracy.
    if (deadline != never)
        check(sd_event_source_set_time(source(), deadline <= now() ? 0 : to_usec(deadline)));
    check(sd_event_source_set_enabled(source(), deadline == never ? SD_EVENT_OFF : SD_EVENT_ONESHOT));
}

void Timer::set_by(Time deadline)
{
    if (deadline < deadline_)
        set(deadline);
}

SignalWatch::SignalWatch(EventLoop& loop, int signal, Callback on_signal)
    : EventSource(loop, std::move(on_signal))
{
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, signal);
    check(-pthread_sigmask(SIG_BLOCK, &blocked, nullptr));

    sd_event_source* added = nullptr;
    const int result = sd_event_add_signal(
        loop.get(), &added, signal,
        [](sd_event_source*, const signalfd_siginfo*, void* self) {
            return static_cast<SignalWatch*>(self)->dispatch();
        },
        this);
    adopt(result, added);
}

} // namespace rdmad
