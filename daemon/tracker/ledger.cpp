#include "tracker/ledger.hpp"

namespace rdmad {
namespace {

// Sending a long list again for each port that joins it would be quadratic.
constexpr size_t most_reasons_sent_at_once = 16;
constexpr Duration long_list_delay = 100ms;

Health own_reasons(const Health& health)
{
    Health own{.level = health.level};
    std::ranges::copy_if(health.reasons, std::back_inserter(own.reasons),
                         [](const Finding& reason) { return !is_of_a_port(reason); });
    return own;
}

} // namespace

Ledger::Ledger(EventLoop& loop, size_t history_size, std::function<void()> on_event)
    : on_event_(std::move(on_event)), host_timer_(loop, [this] { publish_host(); }), history_(history_size),
      journal_(loop)
{
}

void Ledger::open(Publisher& publisher)
{
    for (const auto& [index, device] : host_.devices)
        judge_.review(device);
    judge_.review_names(host_);
    host_.info.health = judge_.verdict();
    published_host_ = host_.info;
    publisher_ = &publisher;
}

void Ledger::emit(Event event)
{
    if (!is_open())
        return;
    const Event& stored = history_.add(std::move(event));
    publisher_->event(stored);
    journal_.write(stored);
    on_event_();
}

// A port's state is urgent, and only whoever hears of health needs the host's to be current.
void Ledger::emit_around_host_health(Events events)
{
    const auto first_health = std::ranges::find(events, EventKind::health, &Event::kind);
    std::for_each(events.begin(), first_health, [&](Event& event) { emit(std::move(event)); });
    judge_host();
    std::for_each(first_health, events.end(), [&](Event& event) { emit(std::move(event)); });
}

Device& Ledger::add(Device device, const std::string& first_name, std::span<const Announcement> since)
{
    relate(device.info, std::nullopt);
    Device& stored = host_.devices.emplace(device.info.index, std::move(device)).first->second;
    if (is_open()) {
        publisher_->device_added(stored);
        review(stored);
        emit_around_host_health(birth_events(stored, first_name, since));
    }
    relate_others(stored.info, std::nullopt);
    return stored;
}

void Ledger::remove(const Device& device)
{
    const DeviceIndex index = device.info.index;
    relate_others(device.info, index);
    Event event = device_event(EventKind::device_removed, device.info);
    if (is_open())
        publisher_->device_removed(device);
    host_.devices.erase(index);
    judge_.forget(index);
    judge_.review_names(host_);
    emit_around_host_health({std::move(event)});
}

void Ledger::update(Device& device, DeviceInfo next)
{
    relate(next, std::nullopt);
    if (next == device.info)
        return;
    const DeviceInfo before = std::exchange(device.info, std::move(next));
    if (!is_open())
        return;
    publisher_->device_changed(before);
    review(device);
    emit_around_host_health(diff(before, device.info));
}

void Ledger::update(Device& device, Port next, uint32_t round_trips)
{
    Port& port = device.ports.at(next.number);
    if (next == port && round_trips == 0)
        return;
    // Reasons take longer to send than all the rest, so a new state does not wait for its verdict.
    if (is_open() && next.status.state != port.status.state && next.health != port.health) {
        Port unjudged = next;
        unjudged.health = port.health;
        update(device, std::move(unjudged), std::exchange(round_trips, 0));
    }
    const Port before = std::exchange(port, std::move(next));
    if (!is_open())
        return;
    publisher_->port_changed(device.info.index, before);
    Events events = diff(device.info, before, port, round_trips);
    if (before.health != port.health)
        judge_.review(device);
    if (before.stack != port.stack)
        judge_.review_names(host_);
    if (before.health != port.health || before.expected != port.expected || before.stack != port.stack)
        return emit_around_host_health(std::move(events));
    for (Event& event : events)
        emit(std::move(event));
}

void Ledger::update(Device& device, Scope scope, CounterSample background)
{
    CounterSample& sample = device.counters.at(scope).background;
    const CounterSample before = std::exchange(sample, std::move(background));
    if (is_open())
        publisher_->counters_changed({device.info.index, scope}, before);
}

void Ledger::update(HostInfo next)
{
    if (next == host_.info)
        return;
    host_.info = std::move(next);
    judge_.review_names(host_);
    judge_host();
    publish_host();
}

void Ledger::relate(DeviceInfo& info, std::optional<DeviceIndex> leaving) const
{
    info.physical_function = host_.physical_function_of(info.identity);
    // The parent is known by a name that goes out of date, so keep one that is found.
    if (!info.parent)
        info.parent = host_.parent_of(info.identity);
    for (std::optional<DeviceIndex>* relative : {&info.physical_function, &info.parent})
        if (*relative == leaving)
            relative->reset();
}

void Ledger::relate_others(const DeviceInfo& changed, std::optional<DeviceIndex> leaving)
{
    for (auto& [index, device] : host_.devices) {
        const Identity& identity = device.info.identity;
        const bool is_its_function =
            identity.is_virtual_function() &&
            identity.physical_function_address == changed.identity.placement.pci_address;
        if (!is_its_function && identity.parent_name.empty())
            continue;
        const DeviceInfo before = device.info;
        relate(device.info, leaving);
        if (is_open() && before != device.info)
            publisher_->device_changed(before);
    }
}

void Ledger::review(const Device& device)
{
    judge_.review(device);
    judge_.review_names(host_);
}

void Ledger::judge_host()
{
    if (!is_open())
        return;
    const Health before = own_reasons(std::exchange(host_.info.health, judge_.verdict()));
    const Health after = own_reasons(host_.info.health);
    if (before.level == after.level && before.reasons == after.reasons &&
        host_.info.health.reasons.size() > most_reasons_sent_at_once)
        return host_timer_.set_by(now() + long_list_delay);
    publish_host();

    // The ports have told of their own reasons.
    if (before.reasons != after.reasons)
        emit({.kind = EventKind::health, .extras = health_details(before, after)});
}

void Ledger::publish_host()
{
    if (is_open() && published_host_ != host_.info)
        publisher_->host_changed(std::exchange(published_host_, host_.info));
}

} // namespace rdmad
