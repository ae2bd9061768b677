#include "tracker/device_tracker.hpp"

namespace rdmad {
namespace {

// The kernel names a sub-device's parent just after it has announced the sub-device.
constexpr Duration parent_name_delay = 100ms;
// A context is usually cut off because its device is going; if not, it can be opened again.
constexpr Duration reopen_delay = 100ms;

} // namespace

DeviceTracker::DeviceTracker(Context& context, DeviceIndex index, std::string name, Handlers handlers)
    : context_(context), handlers_(std::move(handlers)),
      state_(context, index, std::move(name),
             [this](PortNumber port, PortPast::GidMove move) { on_gid_move(port, move); }),
      ports_(context, state_, {.on_work = [this] { dispatch(); }, .on_doubt = handlers_.on_doubt}),
      counters_(context, state_,
                {.on_work = [this] { dispatch(); },
                 .on_background_sample = [this](Scope scope) { on_background_sample(scope); }}),
      jobs_(
          context, index, [this] { on_wait(); }, [this] { on_idle(); }),
      verbs_(context.loop, {.on_events = [this](const auto& events) { ports_.on_verbs(events); },
                            .on_fatal =
                                [this] {
                                    DeviceInfo next = info();
                                    next.fatal_at = now();
                                    state_.update(std::move(next));
                                    refresh();
                                },
                            .on_cut_off =
                                [this] {
                                    ports_.set_has_events(false);
                                    device_timer_.set_by(now() + reopen_delay);
                                }}),
      device_timer_(context.loop, [this] { want_device_read(); })
{
    dispatch();
}

bool DeviceTracker::presentable() const
{
    return !excluded_ && (info().stale_since || (described_ && ports_.all_known()));
}

void DeviceTracker::publish(const std::string& first_name, std::span<const Announcement> since)
{
    state_.publish(first_name, since);
    counters_.plan();
    release_waiters();
}

void DeviceTracker::retire()
{
    abort_commands({std::errc::no_such_device, "the device is gone"});
    if (state_.published())
        state_.retire(ports_.unread_transitions());
    for (const Waiter& waiter : std::exchange(waiters_, {}))
        waiter.done();
}

void DeviceTracker::apply(const Announcement& announcement, bool was_held)
{
    holds_ -= was_held ? 1 : 0;
    if (announcement.kind == Announcement::Kind::renamed) {
        DeviceInfo next = info();
        next.name = announcement.name;
        state_.update(std::move(next));
        check_exclusion();
    } else if (announcement.port) {
        ports_.on_binding(*announcement.port, announcement.netdev);
    }
    dispatch();
}

void DeviceTracker::check_exclusion()
{
    // Decided here, since a stuck device is the likeliest to be excluded and would never run a job.
    const bool covered = context_.settings.exclusions.cover(info().name, info().identity.placement);
    if (covered && !excluded_) {
        outgrown_ = true;
        handlers_.on_status();
    }
    device_read_wanted_ |= excluded_ && !covered;
}

void DeviceTracker::on_settings()
{
    check_exclusion();
    optional_counters_configured_.clear();
    state_.rederive_all();
    // Polls are planned after each read.
    refresh();
    if (!state_.published())
        return;
    counters_.plan();
    for (const auto& [number, port] : state_.device().ports)
        enable_optional_counters(number);
}

void DeviceTracker::refresh()
{
    device_read_wanted_ |= !device_backoff_.failing() && !excluded_;
    ports_.refresh();
    dispatch();
}

void DeviceTracker::want_device_read()
{
    device_read_wanted_ = true;
    dispatch();
}

void DeviceTracker::dispatch()
{
    if (jobs_.busy()) {
        if (ports_.has_urgent() ? interruptible_ : ports_.has_work() && !reading_state_)
            jobs_.interrupt();
        return;
    }
    if (holds_ > 0 || outgrown_)
        return;

    // On slow firmware a poll is always due, and must not starve the callers.
    const bool counters_wanted = !counters_.wanted().empty();
    const bool callers_turn =
        std::exchange(routine_was_last_, false) && (counters_wanted || !commands_.empty());
    const bool ports_turn = ports_.has_urgent() || (ports_.has_work() && !callers_turn);
    reading_state_ = ports_turn || device_read_wanted_;
    interruptible_ = !ports_.has_urgent();
    if (device_read_wanted_ && !ports_.has_urgent()) {
        start_device_read();
    } else if (ports_turn) {
        routine_was_last_ = !ports_.has_urgent();
        start_port_reads();
    } else if (!commands_.empty() && (commands_next_ || !counters_wanted)) {
        commands_next_ = false;
        const Command command = std::move(commands_.front());
        commands_.pop_front();
        abort_running_command_ = command.abort;
        command.start();
    } else if (counters_wanted) {
        commands_next_ = true;
        start_counter_reads();
    }
}

void DeviceTracker::start_device_read()
{
    device_read_wanted_ = false;
    jobs_.start(
        [name = info().name, exclusions = context_.settings.exclusions](
            kernel::DeviceReader& reader, JobSignals&) { return read_device(reader, name, exclusions); },
        [this](auto outcome) { apply(std::move(outcome)); });
}

void DeviceTracker::start_port_reads()
{
    const PortRequests requests = ports_.take();
    jobs_.start([requests](kernel::DeviceReader& reader,
                           JobSignals& signals) { return read_ports(reader, signals, requests); },
                [this, requests](auto outcome) {
                    auto readings = expect(std::move(outcome));
                    ports_.apply(requests, std::move(readings), holds_ > 0);
                    for (const auto& [number, parts] : requests)
                        counters_.on_port_changed(number);
                });
}

void DeviceTracker::start_counter_reads()
{
    jobs_.start(
        [scopes = counters_.wanted()](kernel::DeviceReader& reader, JobSignals& signals) {
            return read_counters(reader, signals, scopes);
        },
        [this](auto outcome) {
            for (auto& [scope, reading] : expect(std::move(outcome))) {
                state_.add_sample(scope, std::move(reading));
                counters_.on_sampled(scope);
            }
        });
}

void DeviceTracker::apply(std::variant<DeviceReading, Failure> outcome)
{
    if (const auto* failure = std::get_if<Failure>(&outcome))
        return fail_device_read(std::make_error_code(failure->code).message());

    auto& reading = std::get<DeviceReading>(outcome);
    if (!reading.description && described_) {
        outgrown_ = true;
    } else if (!reading.description) {
        DeviceInfo next = info();
        next.identity.placement = reading.placement;
        state_.update(std::move(next));
        excluded_ = true;
    } else {
        excluded_ = false;
        apply(std::move(*reading.description));
        verbs_.listen(reading.event_source);
        ports_.set_has_events(verbs_.listening());
    }
    // The name or the settings may have changed during the read.
    check_exclusion();
}

void DeviceTracker::apply(kernel::Description description)
{
    if (!described_ && !description.identity.sub_device_type.empty() &&
        description.identity.parent_name.empty())
        device_timer_.set_by(now() + parent_name_delay);

    DeviceInfo next = info();
    if (description.error.empty() || !described_)
        next.identity = std::move(description.identity);
    if (!description.error.empty()) {
        state_.update(std::move(next));
        return fail_device_read(description.error);
    }

    device_backoff_.succeed();
    described_ = true;
    next.read_error.clear();
    if (!state_.has_shape(description.ports, description.has_own_counters)) {
        if ((outgrown_ = state_.published()))
            return;
        state_.set_shape(description.ports, description.has_own_counters);
        ports_.reset();
    }
    state_.update(std::move(next));
}

void DeviceTracker::fail_device_read(const std::string& error)
{
    if (!device_backoff_.failing())
        handlers_.on_doubt();
    device_backoff_.fail(now());
    device_timer_.set_by(device_backoff_.retry_at());
    if (!device_backoff_.confirmed())
        return;
    described_ = true;
    DeviceInfo next = info();
    next.read_error = error;
    state_.update(std::move(next));
}

void DeviceTracker::set_stale(std::optional<Time> since)
{
    if (since.has_value() == info().stale_since.has_value())
        return;
    DeviceInfo next = info();
    next.stale_since = since;
    state_.update(std::move(next));
    if (since) {
        abort_commands({std::errc::timed_out, "the device does not answer"});
        handlers_.on_status();
    }
}

void DeviceTracker::on_wait()
{
    set_stale(jobs_.silent_for(context_.settings.stale_after));
    release_waiters();
}

void DeviceTracker::on_idle()
{
    abort_running_command_ = nullptr;
    reading_state_ = false;
    set_stale(std::nullopt);
    if (outgrown_ || (!state_.published() && (excluded_ || presentable())))
        handlers_.on_status();
    release_waiters();
    dispatch();
}

void DeviceTracker::on_background_sample(Scope scope)
{
    if (state_.publish_sample(scope, scope && ports_.is_polled(*scope)) && scope)
        ports_.read_status(*scope);
    if (scope)
        enable_optional_counters(*scope);
}

} // namespace rdmad
