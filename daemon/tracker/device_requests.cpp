// The half of DeviceTracker that serves callers: waiting for reads, and commands.

#include "tracker/device_tracker.hpp"

namespace rdmad {
namespace {

// How long a caller waits on a device that shows no progress.
constexpr Duration patience = 750ms;

} // namespace

void DeviceTracker::wait(std::function<bool()> satisfied, std::function<void()> done)
{
    if (satisfied())
        done();
    else
        waiters_.push_back({std::move(satisfied), std::move(done)});
}

void DeviceTracker::release_waiters()
{
    for (Waiter& waiter : std::exchange(waiters_, {}))
        wait(std::move(waiter.satisfied), std::move(waiter.done));
}

void DeviceTracker::when_published(std::function<void()> done)
{
    wait([this] { return state_.published() || excluded_; }, std::move(done));
}

void DeviceTracker::when_refreshed(std::function<void()> done)
{
    wait(
        [this] {
            const bool reading = reading_state_ || device_read_wanted_ || ports_.is_refreshing();
            return excluded_ || (state_.published() && (!reading || info().stale_since));
        },
        std::move(done));
}

void DeviceTracker::when_sampled(std::vector<Scope> scopes, Time oldest, Time deadline,
                                 std::function<void()> done)
{
    // Asks again each time, because a long sweep can bring a sample that is already too old.
    wait(
        [this, scopes = std::move(scopes), oldest, deadline] {
            return counters_.want(scopes, oldest) || jobs_.silent_for(patience) || now() >= deadline;
        },
        std::move(done));
    dispatch();
}

template <typename T, typename Work>
void DeviceTracker::enqueue(Work work, Reply<T> reply)
{
    if (info().stale_since)
        return reply(Failure{std::errc::timed_out, "the device does not answer"});
    // Whichever comes first, the result or the abort, answers.
    const auto answer = [pending =
                             std::make_shared<Reply<T>>(std::move(reply))](std::variant<T, Failure> outcome) {
        if (const auto reply_once = std::exchange(*pending, {}))
            reply_once(std::move(outcome));
    };
    commands_.push_back(
        {.start = [this, work = std::move(work), answer] { jobs_.start(work, answer); }, .abort = answer});
    dispatch();
}

void DeviceTracker::abort_commands(const Failure& failure)
{
    if (abort_running_command_)
        abort_running_command_(failure);
    for (const Command& command : std::exchange(commands_, {}))
        command.abort(failure);
}

void DeviceTracker::read_resources(Reply<Resources> reply)
{
    enqueue([](kernel::DeviceReader& reader,
               JobSignals& signals) { return reader.resources([&] { signals.beat(); }); },
            std::move(reply));
}

void DeviceTracker::read_qp_counters(PortNumber port, Reply<QpCounters> reply)
{
    enqueue([port](kernel::DeviceReader& reader,
                   JobSignals& signals) { return reader.qp_counters(port, [&] { signals.beat(); }); },
            std::move(reply));
}

void DeviceTracker::set_qp_grouping(PortNumber port, QpGrouping grouping, Reply<Done> reply)
{
    enqueue(
        [port, grouping](kernel::DeviceReader& reader, JobSignals&) {
            reader.set_qp_grouping(port, grouping);
            return Done{};
        },
        std::move(reply));
}

void DeviceTracker::set_optional_counters(PortNumber port, std::map<std::string, bool> changes,
                                          Reply<Done> reply)
{
    using States = std::map<std::string, bool>;
    enqueue<States>(
        [port, changes = std::move(changes)](kernel::DeviceReader& reader, JobSignals&) {
            return reader.set_optional_counters(port, changes);
        },
        [this, port, reply = std::move(reply)](std::variant<States, Failure> outcome) {
            if (const auto* failure = std::get_if<Failure>(&outcome))
                return reply(*failure);
            state_.set_optional_counters(port, std::get<States>(outcome));
            reply(Done{});
        });
}

void DeviceTracker::enable_optional_counters(PortNumber port)
{
    // Once, so that an administrator's later change stands.
    const CounterSample& sample = state_.device().counters.at(port).latest;
    if (sample.optional.empty() || !optional_counters_configured_.insert(port).second)
        return;
    std::map<std::string, bool> changes;
    for (const std::string& name : context_.settings.optional_counters)
        if (const auto state = sample.optional.find(name); state != sample.optional.end() && !state->second)
            changes.emplace(name, true);
    if (changes.empty())
        return;
    set_optional_counters(port, std::move(changes), [name = info().name, port](const auto& outcome) {
        if (const auto* failure = std::get_if<Failure>(&outcome))
            spdlog::warn("{}/{}: Cannot enable optional counters: {}", name, raw(port), failure->message);
    });
}

void DeviceTracker::on_gid_move(PortNumber port, PortPast::GidMove move)
{
    read_resources([this, port, move](std::variant<Resources, Failure> outcome) mutable {
        auto* resources = std::get_if<Resources>(&outcome);
        move.qps = resources != nullptr ? resources->qps_on(port) : 0;
        if (move.qps > 0)
            state_.note_gid_move(port, move);
    });
}

} // namespace rdmad
