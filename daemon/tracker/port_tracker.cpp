#include "tracker/port_tracker.hpp"

namespace rdmad {

PortTracker::PortTracker(Context& context, DeviceState& state, Handlers handlers)
    : context_(context), state_(state), handlers_(std::move(handlers)),
      timer_(context.loop, [this] { on_timer(); })
{
}

void PortTracker::reset()
{
    tracks_.clear();
    urgent_.clear();
    routine_.clear();
    missed_links_ = false;
    for (const auto& [number, port] : state_.device().ports) {
        tracks_[number];
        routine_[number] = Parts::all;
    }
}

void PortTracker::set_has_events(bool has_events)
{
    if (std::exchange(has_events_, has_events) == has_events)
        return;
    for (auto& [number, track] : tracks_)
        if (track.known)
            follow_up(number, Parts::all);
}

bool PortTracker::is_polled(PortNumber number) const
{
    return state_.port(number).is_infiniband() && !has_events_;
}

bool PortTracker::all_known() const
{
    return std::ranges::all_of(tracks_, [](const auto& entry) { return entry.second.known; });
}

std::map<PortNumber, Transitions> PortTracker::unread_transitions() const
{
    std::map<PortNumber, Transitions> unread;
    for (const auto& [number, track] : tracks_)
        (unread[number] = track.covered).append(track.uncovered);
    return unread;
}

void PortTracker::refresh()
{
    for (const auto& [number, track] : tracks_)
        if (!track.schedule.backoff().failing())
            routine_[number] = Parts::all;
}

bool PortTracker::is_refreshing() const
{
    return std::ranges::any_of(routine_, [](const auto& request) { return request.second == Parts::all; });
}

void PortTracker::follow_up(PortNumber number, Parts parts)
{
    if (!context_.source->is_live())
        return;
    PortSchedule& schedule = tracks_.at(number).schedule;
    schedule.follow_up(parts, !state_.port(number).is_infiniband(), now());
    timer_.set_by(schedule.next_due());
}

// In a hardware LAG one port stands for all the members, and follows the bond.
std::optional<NetdevIndex> PortTracker::carrier_source(const Port& port) const
{
    if (!port.is_ethernet() || !port.stack.netdev)
        return std::nullopt;
    const auto& bond = port.stack.bond;
    if (!bond || state_.info().identity.placement.pci_address.empty())
        return port.stack.netdev->index;
    for (const auto& [index, device] : context_.ledger.host().devices)
        for (const auto& [number, other] : device.ports)
            if (&other != &port && other.stack.bond && other.stack.bond->netdev.is(bond->netdev))
                return port.stack.netdev->index;
    return bond->netdev.index;
}

void PortTracker::on_link(const LinkChange& change)
{
    auto port = state_.device().ports.begin();
    for (auto& [number, track] : tracks_)
        on_link(change, (port++)->second, track);
}

void PortTracker::on_link(const LinkChange& change, const Port& port, Track& track)
{
    const PortNumber number = port.number;
    const NetdevStack& stack = port.stack;
    if (!track.known) {
        missed_links_ = true;
        return;
    }
    // The kernel keeps the GIDs of a netdev that is no longer attached, until that netdev goes.
    const auto is_of_changed = [&](const GidEntry& entry) {
        return entry.netdev && entry.netdev->index == change.index;
    };
    const bool in_stack = stack.netdev && change.affected.contains(stack.netdev->index);
    if (!in_stack && std::ranges::any_of(port.gids, is_of_changed)) {
        follow_up(number, Parts::gids);
        state_.rederive(number);
    }
    if (!in_stack) {
        // It may be this port's, back from another namespace or attached unannounced. Switchdev devices have
        // too many empty ports to look at them all for each veth.
        const bool may_bind =
            change.is_hardware || track.had_netdev || state_.info().identity.protocol != Protocol::unknown;
        if (change.is_new && !stack.netdev && port.is_ethernet() && may_bind)
            follow_up(number, Parts::status);
        if (change.is_ipoib && port.is_infiniband())
            state_.rederive(number);
        return;
    }

    if (context_.source->is_live() && !(change.addresses_only && port.is_infiniband())) {
        const bool is_own =
            change.index == stack.netdev->index || (stack.bond && change.index == stack.bond->netdev.index);
        const bool touches_state = is_own && !change.addresses_only;
        if (!change.transitions.empty() && change.index == carrier_source(port))
            for (const bool up : change.transitions)
                track.uncovered.announce(up, now());
        urgent_[number] |= touches_state ? Parts::status : Parts::gids;
        handlers_.on_work();
        follow_up(number, touches_state ? Parts::all : Parts::gids);
    }
    if (change.addresses_only)
        return;
    Port next = port;
    next.bound_netdev_left |= change.is_gone && port.bound_netdev && port.bound_netdev->index == change.index;
    state_.update(std::move(next));
}

void PortTracker::on_verbs(const std::vector<kernel::VerbsEvent>& events)
{
    using Kind = kernel::VerbsEvent::Kind;
    for (const auto& [kind, number] : events) {
        const auto track = tracks_.find(number);
        if (track == tracks_.end())
            continue;
        // The netdev of an Ethernet port announces the same transitions.
        if ((kind == Kind::port_up || kind == Kind::port_down) && state_.port(number).is_infiniband())
            track->second.reorderer.announce(kind == Kind::port_up, now(), track->second.uncovered);
        urgent_[number] |= kind == Kind::gids_changed    ? Parts::gids
                           : kind == Kind::pkeys_changed ? Parts::pkeys
                                                         : Parts::status;
        // The kernel keeps an InfiniBand GID_CHANGE to itself.
        if (kind == Kind::port_changed)
            follow_up(number, Parts::gids);
    }
    handlers_.on_work();
}

void PortTracker::on_binding(PortNumber number, const std::optional<Netdev>& netdev)
{
    const auto track = tracks_.find(number);
    if (track == tracks_.end())
        return;
    track->second.binding_announced = true;
    track->second.had_netdev |= netdev.has_value();
    Port next = state_.port(number);
    // Registration repeats what the first read has seen.
    if (track->second.known && !next.bound_netdev_left && is_same_netdev(next.bound_netdev, netdev))
        return;
    next.bound_netdev_left = false;
    next.bound_netdev = netdev;
    state_.update(std::move(next));
    if (!track->second.known && routine_.contains(number))
        return;
    urgent_[number] |= Parts::status;
    follow_up(number, Parts::all);
}

PortRequests PortTracker::take()
{
    PortRequests requests = std::exchange(has_urgent() ? urgent_ : routine_, {});
    for (const auto& [number, parts] : requests) {
        if (!includes(parts, Parts::status))
            continue;
        Track& track = tracks_.at(number);
        track.covered.append(std::exchange(track.uncovered, {}));
        track.binding_announced = false;
    }
    return requests;
}

void PortTracker::apply(PortRequests requested, std::vector<PortReading> readings, bool bindings_pending)
{
    for (PortReading& reading : readings) {
        requested.erase(reading.number);
        apply(std::move(reading), bindings_pending);
    }
    for (const auto& [number, parts] : requested)
        routine_[number] |= parts;

    if (missed_links_ && all_known()) {
        missed_links_ = false;
        for (const auto& [number, port] : state_.device().ports)
            if (port.bound_netdev)
                follow_up(number, Parts::all);
    }
}

void PortTracker::apply_failure(const PortReading& reading, Track& track, Port& next)
{
    if (!track.schedule.backoff().failing())
        handlers_.on_doubt();
    track.schedule.fail(reading.asked, now());
    if (!track.schedule.backoff().confirmed())
        return;
    next.read_error = reading.error;
    if (includes(reading.asked, Parts::status) && !reading.query)
        next.status = {.link_layer = next.status.link_layer};
}

void PortTracker::apply(PortReading reading, bool bindings_pending)
{
    const PortNumber number = reading.number;
    Track& track = tracks_.at(number);
    const Port& before = state_.port(number);
    Port next = before;

    if (reading.error.empty())
        track.schedule.succeed(reading.asked);
    else
        apply_failure(reading, track, next);
    if (!track.schedule.backoff().failing())
        next.read_error.clear();

    if (reading.query) {
        next.status = reading.query->status;
        const bool same = is_same_netdev(next.bound_netdev, reading.query->netdev);
        // Announcements of bindings have the last word, so that each gives its event, in order.
        if (!same && (track.binding_announced || bindings_pending))
            urgent_[number] |= Parts::status;
        else if (!same)
            next.bound_netdev = std::move(reading.query->netdev);
        next.bound_netdev_left &= !same && next.bound_netdev == before.bound_netdev;
        track.had_netdev |= next.bound_netdev.has_value();
    }
    next.gids = std::move(reading.gids).value_or(std::move(next.gids));
    next.mtu = reading.mtu ? reading.mtu : next.mtu;
    next.pkeys = std::move(reading.pkeys).value_or(std::move(next.pkeys));

    const bool moved =
        track.known && (next.status != before.status || next.bound_netdev != before.bound_netdev);
    track.known |= !next.read_error.empty() || (reading.error.empty() && reading.asked == Parts::all);
    state_.update(std::move(next), reading.query ? &track.covered : nullptr);
    if (moved)
        follow_up(number, Parts::gids | Parts::mtu | Parts::pkeys);
    if (reading.query)
        plan_poll(number, track);
    timer_.set_by(track.schedule.next_due());
}

void PortTracker::plan_poll(PortNumber number, Track& track)
{
    // Events say when a port becomes active or stops being so, but nothing of the steps in between.
    const Port& port = state_.port(number);
    const bool polled = context_.source->is_live() && port.is_infiniband() && !(has_events_ && port.active());
    const bool dormant = !state_.was_active(number) && port.status.state == PortState::down;
    track.schedule.plan_poll(polled ? context_.settings.poll_interval : 0us, dormant, has_events_, now());
}

void PortTracker::on_timer()
{
    const Time time = now();
    for (auto& [number, track] : tracks_) {
        if (const Parts due = track.schedule.take_due(time); due != Parts::none)
            routine_[number] |= due;
        timer_.set_by(track.schedule.next_due());
    }
    handlers_.on_work();
}

} // namespace rdmad
