#include "tracker/device_state.hpp"

#include "model/gid_choice.hpp"
#include "model/health.hpp"

#include <spdlog/spdlog.h>

namespace rdmad {
namespace {

// A failover or an address change rewrites the table in several steps.
constexpr Duration gid_settle_time = 500ms;

std::optional<GidEntry> preferred_entry(const Port& port)
{
    const GidEntry* entry = find_gid(port.gids, port.preferred_gid);
    return entry != nullptr ? std::optional{*entry} : std::nullopt;
}

bool is_same_choice(const std::optional<GidEntry>& a, const std::optional<GidEntry>& b)
{
    return a && b ? a->index == b->index && a->gid == b->gid && a->type == b->type : !a && !b;
}

int32_t index_of(const std::optional<GidEntry>& entry)
{
    return entry ? static_cast<int32_t>(entry->index) : -1;
}

} // namespace

DeviceState::DeviceState(Context& context, DeviceIndex index, std::string name, GidMoveHandler on_gid_move)
    : context_(context), draft_{.info = {.index = index, .name = std::move(name)}},
      on_gid_move_(std::move(on_gid_move)), timer_(context.loop, [this] { on_timer(); })
{
}

void DeviceState::set_shape(const std::vector<PortNumber>& ports, bool has_own_counters)
{
    draft_.ports.clear();
    draft_.counters.clear();
    memories_.clear();
    for (const PortNumber number : ports) {
        draft_.ports[number].number = number;
        draft_.counters[number];
        memories_[number];
    }
    if (has_own_counters)
        draft_.counters[std::nullopt];
}

bool DeviceState::has_shape(const std::vector<PortNumber>& ports, bool has_own_counters) const
{
    return device_->counters.contains(std::nullopt) == has_own_counters &&
           std::ranges::equal(device_->ports, ports, {}, [](const auto& entry) { return entry.first; });
}

void DeviceState::publish(const std::string& first_name, std::span<const Announcement> since)
{
    rederive_all();
    for (auto& [number, memory] : memories_)
        memory.told_gid = preferred_entry(port(number));
    device_ = &context_.ledger.add(std::move(draft_), first_name, since);
}

void DeviceState::retire(const std::map<PortNumber, Transitions>& unread)
{
    for (const auto& [number, announced] : unread) {
        const Port& last = port(number);
        PortState state = last.status.state;
        for (uint32_t moves = announced.moves_from(last.active()); moves > 0; --moves) {
            const PortState next = is_active(state) ? PortState::down : PortState::active;
            context_.ledger.emit(port_state_event(info(), last, std::exchange(state, next), next, true));
        }
    }
    context_.ledger.remove(*std::exchange(device_, &draft_));
    memories_.clear();
}

void DeviceState::update(DeviceInfo next)
{
    // faults_of() wants a whole device, and the ledger wants it as it was.
    std::swap(device_->info, next);
    device_->info.faults = faults_of(*device_);
    std::swap(device_->info, next);
    if (next == info())
        return;

    for (const Finding& fault : next.faults)
        if (std::ranges::find(info().faults, fault) == info().faults.end())
            spdlog::warn("{}: {}", next.name, fault.text);
    if (next.faults.empty() && !info().faults.empty())
        spdlog::info("{}: Readable again.", next.name);

    if (published())
        context_.ledger.update(*device_, std::move(next));
    else
        draft_.info = std::move(next);
    rederive_all();
}

void DeviceState::rederive_all()
{
    for (const auto& [number, memory] : memories_)
        rederive(number);
}

uint32_t DeviceState::count_link_downs(Port& next, Memory& memory, Transitions& announced) const
{
    if (next.status.state == PortState::unknown)
        return 0;
    const Port& before = port(next.number);
    if (before.status.state == PortState::unknown)
        announced = {};
    uint32_t round_trips = announced.settle(before.active(), next.active(), now());
    const bool was_active = std::exchange(memory.last_known_active, next.active());
    next.link_downs += round_trips + (was_active && !next.active() ? 1 : 0);

    // One pair of events stands for all that only the hardware saw.
    if (memory.downs_by_counter > next.link_downs && before.active()) {
        next.link_downs = memory.downs_by_counter;
        ++round_trips;
    }
    memory.downs_by_counter = std::min(memory.downs_by_counter, next.link_downs);
    return round_trips;
}

void DeviceState::derive(Port& next, Memory& memory)
{
    const Settings& settings = context_.settings;
    for (GidEntry& entry : next.gids)
        if (entry.netdev)
            context_.links.update_name(*entry.netdev);
    // The name then outlasts the netdev, for the event about its end.
    if (next.bound_netdev && !next.bound_netdev_left)
        context_.links.update_name(*next.bound_netdev);
    next.stack = context_.links.stack_of(next);

    const GidEntry* best = best_gid(next);
    next.preferred_gid = best != nullptr ? static_cast<int32_t>(best->index) : -1;
    next.ready = is_ready(next, settings.link_local_is_ready);
    next.expected = std::ranges::any_of(
        settings.expected_ports, [&](const std::string& name) { return names_port(name, info(), next); });

    // Nothing says for how long a port has waited when we start, except that it cannot be since before boot.
    const Time time = now();
    if (!context_.ledger.is_open() && awaits_subnet_manager(next.status.state))
        memory.past.init_since = Time{};
    memory.past.observe(next, settings.health, time);
    Verdict verdict = judge_port(info(), next, memory.past, settings.health, time);
    next.health = std::move(verdict.health);
    memory.verdict_until = verdict.valid_until;

    if (published() && !is_same_choice(preferred_entry(port(next.number)), preferred_entry(next)))
        memory.gid_settles_at = time + gid_settle_time;
    timer_.set_by(std::min(memory.verdict_until, memory.gid_settles_at));
}

void DeviceState::update(Port next, Transitions* announced)
{
    Memory& memory = memories_.at(next.number);
    const uint32_t round_trips = announced != nullptr ? count_link_downs(next, memory, *announced) : 0;
    const bool fault_changed = next.read_error != port(next.number).read_error;
    derive(next, memory);
    if (published())
        context_.ledger.update(*device_, std::move(next), round_trips);
    else
        draft_.ports.at(next.number) = std::move(next);
    if (fault_changed)
        update(info());
}

void DeviceState::on_timer()
{
    const Time time = now();
    for (auto& [number, memory] : memories_) {
        if (time >= memory.gid_settles_at)
            tell_preferred_gid(number, memory);
        if (time >= memory.verdict_until)
            rederive(number);
        timer_.set_by(std::min(memory.verdict_until, memory.gid_settles_at));
    }
}

void DeviceState::tell_preferred_gid(PortNumber number, Memory& memory)
{
    memory.gid_settles_at = never;
    const auto after = preferred_entry(port(number));
    const auto before = std::exchange(memory.told_gid, after);
    if (is_same_choice(before, after))
        return;
    context_.ledger.emit(port_event(EventKind::preferred_gid_changed, info(), port(number),
                                    {{"old", index_of(before)},
                                     {"new", index_of(after)},
                                     {"old_gid", before ? before->gid.text() : ""},
                                     {"new_gid", after ? after->gid.text() : ""}}));

    // A better GID that joins the old one harms no connection, and InfiniBand routes by LID.
    const GidEntry* old_slot = find_gid(port(number).gids, index_of(before));
    if (before && port(number).is_ethernet() && (old_slot == nullptr || !is_same_choice(before, *old_slot)))
        on_gid_move_(number, {.time = now(), .from = index_of(before), .to = index_of(after)});
}

void DeviceState::note_gid_move(PortNumber number, PortPast::GidMove move)
{
    memories_.at(number).past.gid_move = move;
    rederive(number);
}

void DeviceState::add_sample(Scope scope, CounterReading reading)
{
    CounterSample& latest = device_->counters.at(scope).latest;
    CounterSample sample = meters_[scope].add(std::move(reading));
    sample.set_rates_since(latest);
    const bool fault_changed = sample.error != latest.error;
    latest = std::move(sample);
    device_->counters.at(scope).outdated = false;
    if (fault_changed)
        update(info());
}

bool DeviceState::publish_sample(Scope scope, bool is_polled)
{
    const CounterSamples& samples = device_->counters.at(scope);
    const Duration elapsed = samples.latest.time - samples.background.time;
    CounterSample sample = samples.latest;
    sample.set_rates_since(samples.background);
    context_.ledger.update(*device_, scope, std::move(sample));

    const CounterNews news = meters_[scope].take_news();
    const auto emit = [&](EventKind kind, Record details) {
        context_.ledger.emit(scope ? port_event(kind, info(), port(*scope), std::move(details))
                                   : device_event(kind, info(), std::move(details)));
    };
    if (!news.resets.empty())
        emit(EventKind::counter_reset,
             {{"counters", std::vector<std::string>{news.resets.begin(), news.resets.end()}}});
    if (!news.error_increases.empty())
        emit(EventKind::counter_errors, {{"increases", news.error_increases}});

    // The device's own errors concern each of its ports.
    for (auto& [number, memory] : memories_) {
        if (scope && scope != number)
            continue;
        const bool saturation_changed =
            scope && memory.past.saturated_errors != samples.latest.saturated_errors;
        if (scope)
            memory.past.saturated_errors = samples.latest.saturated_errors;
        memory.past.observe_errors(news.error_increases, elapsed, context_.settings.health, now());
        if (saturation_changed || !news.error_increases.empty())
            rederive(number);
    }

    if (!scope || !is_polled)
        return false;
    const auto downs = news.error_increases.find("link_downed");
    uint64_t& counted = memories_.at(*scope).downs_by_counter;
    counted = std::max(counted + (downs == news.error_increases.end() ? 0 : downs->second),
                       port(*scope).link_downs);
    return counted > port(*scope).link_downs;
}

void DeviceState::set_optional_counters(PortNumber number, const std::map<std::string, bool>& states)
{
    CounterSamples& samples = device_->counters.at(number);
    samples.latest.optional = states;
    samples.outdated = true;
    CounterSample background = samples.background;
    background.optional = states;
    context_.ledger.update(*device_, number, std::move(background));
}

} // namespace rdmad
