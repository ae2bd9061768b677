#pragma once

#include "tracker/counter_tracker.hpp"
#include "tracker/port_tracker.hpp"
#include "tracker/verbs_watch.hpp"

#include <deque>

namespace rdmad {

// Keeps one device true. Decides what its one worker does next: the device itself, then urgent port reads,
// routine ones, and last the callers' commands in turn with the counters.
class DeviceTracker {
public:
    // Neither may destroy the tracker before it returns.
    struct Handlers {
        // One of presentable(), excluded() and outgrown() has become true.
        std::function<void()> on_status;
        // A read failed, so the device may be gone.
        std::function<void()> on_doubt;
    };

    DeviceTracker(Context& context, DeviceIndex index, std::string name, Handlers handlers);

    const DeviceInfo& info() const { return state_.info(); }
    bool presentable() const;
    bool excluded() const { return excluded_; }
    // It was published with other ports than it has now, or has since been excluded.
    bool outgrown() const { return outgrown_; }
    void publish(const std::string& first_name, std::span<const Announcement> since);
    // Takes it out of the model and answers whoever waits. Only destruction may follow.
    void retire();

    // An announcement is queued behind those of other devices. Reads wait until it is applied.
    void hold() { ++holds_; }
    void apply(const Announcement& announcement, bool was_held);
    void on_link(const LinkChange& change) { ports_.on_link(change); }
    void on_settings();
    void refresh();

    // Each also calls back if the device is stuck or gone.
    void when_published(std::function<void()> done);
    void when_refreshed(std::function<void()> done);
    void when_sampled(std::vector<Scope> scopes, Time oldest, Time deadline, std::function<void()> done);

    void read_resources(Reply<Resources> reply);
    void read_qp_counters(PortNumber port, Reply<QpCounters> reply);
    void set_qp_grouping(PortNumber port, QpGrouping grouping, Reply<Done> reply);
    void set_optional_counters(PortNumber port, std::map<std::string, bool> changes, Reply<Done> reply);

private:
    struct Waiter {
        std::function<bool()> satisfied;
        std::function<void()> done;
    };
    struct Command {
        std::function<void()> start;
        std::function<void(Failure)> abort;
    };

    void dispatch();
    void start_device_read();
    void start_port_reads();
    void start_counter_reads();
    void apply(std::variant<DeviceReading, Failure> outcome);
    void apply(kernel::Description description);
    void fail_device_read(const std::string& error);
    void want_device_read();
    void check_exclusion();

    void on_wait();
    void on_idle();
    void set_stale(std::optional<Time> since);
    void on_background_sample(Scope scope);
    void enable_optional_counters(PortNumber port);
    void on_gid_move(PortNumber port, PortPast::GidMove move);

    void wait(std::function<bool()> satisfied, std::function<void()> done);
    void release_waiters();
    template <typename T, typename Work>
    void enqueue(Work work, Reply<T> reply);
    void abort_commands(const Failure& failure);

    Context& context_;
    Handlers handlers_;
    DeviceState state_;
    PortTracker ports_;
    CounterTracker counters_;
    DeviceJobs jobs_;
    // After jobs_, so that it lets go of the context first.
    VerbsWatch verbs_;

    bool device_read_wanted_ = true;
    bool described_ = false;
    Backoff device_backoff_;
    Timer device_timer_;
    bool excluded_ = false;
    bool outgrown_ = false;
    unsigned holds_ = 0;
    bool reading_state_ = false;
    bool interruptible_ = false;
    bool commands_next_ = true;
    bool routine_was_last_ = false;

    std::vector<Waiter> waiters_;
    std::deque<Command> commands_;
    std::function<void(Failure)> abort_running_command_;
    std::set<PortNumber> optional_counters_configured_;
};

} // namespace rdmad
