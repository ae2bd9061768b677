#include "tracker/roster.hpp"

namespace rdmad {
namespace {

using Kind = Announcement::Kind;

constexpr Duration longest_wait_for_order = 500ms;
// REGISTER follows the "add" uevent at once, except when the device came from another namespace.
constexpr Duration wait_for_register = 5ms;
// A device that leaves the namespace is still listed for a moment after its "remove" uevent.
constexpr Duration relist_delay = 100ms;

} // namespace

Roster::Roster(Context& context, Handlers handlers)
    : context_(context), handlers_(std::move(handlers)),
      census_(
          context.loop, context.pool, "RDMA devices",
          [source = context.source] { return source->list_devices(); },
          [this](const kernel::Listing& listing, const auto& touched) { reconcile(listing, touched); }),
      advance_timer_(context.loop, [this] { advance(); })
{
}

DeviceTracker* Roster::find(DeviceIndex index)
{
    const auto found = published_.find(index);
    return found == published_.end() ? nullptr : found->second;
}

void Roster::for_each(const std::function<void(DeviceTracker&)>& visit)
{
    for (const auto& member : present_)
        if (member->tracker)
            visit(*member->tracker);
}

void Roster::announce(const std::vector<Announcement>& announcements)
{
    for (const Announcement& announcement : announcements)
        announce(announcement);
    if (!announcements.empty())
        advance();
}

std::shared_ptr<Roster::Member> Roster::identify(const Announcement& announcement)
{
    const auto& index = announcement.index;
    const std::string& name = announcement.old_name.empty() ? announcement.name : announcement.old_name;
    std::shared_ptr<Member> named;
    for (const auto& member : present_) {
        if (index && member->index == index)
            return member;
        if (!(index && member->index) && member->name == name)
            named = member;
    }
    if (named && index)
        resolve(*named, *index);
    return named;
}

void Roster::announce(const Announcement& announcement)
{
    const auto member = identify(announcement);
    if (announcement.kind != Kind::attached && announcement.kind != Kind::detached) {
        census_.touch(announcement.name);
        census_.touch(announcement.old_name);
        if (const auto index = member ? member->index : announcement.index)
            census_.touch(*index);
    }

    if (announcement.kind == Kind::added) {
        if (!member)
            add(announcement.index, announcement.name);
        // A listing can catch a device halfway through registration, before it has its nodes.
        if (!std::exchange((member ? member : present_.back())->announced, true) && member && member->tracker)
            member->tracker->refresh();
    } else if (member && announcement.kind == Kind::removed) {
        remove(member);
    } else if (member) {
        change(member, announcement);
    }

    // Names can mislead, so what goes by them alone is checked afterwards.
    if (!announcement.index && announcement.kind != Kind::added)
        census_.request_in(relist_delay);
}

void Roster::add(std::optional<DeviceIndex> index, const std::string& name)
{
    const auto member = std::make_shared<Member>(
        Member{.name = name, .first_name = name, .deadline = now() + longest_wait_for_order});
    const bool hears_nldev = !empty() && context_.ledger.host().info.kernel_events;
    present_.push_back(member);
    steps_.push_back({member, {.kind = Kind::added}});
    if (present_.size() == 1)
        handlers_.on_presence();
    if (index)
        resolve(*member, *index);
    else
        census_.request_in(hears_nldev ? wait_for_register : 0us);
}

void Roster::resolve(Member& member, DeviceIndex index)
{
    member.index = index;
    member.tracker = std::make_unique<DeviceTracker>(
        context_, index, member.name,
        DeviceTracker::Handlers{.on_status = [this] { advance_timer_.set({}); },
                                .on_doubt = [this] { census_.request_in(relist_delay / 2); }});
}

void Roster::change(const std::shared_ptr<Member>& member, const Announcement& announcement)
{
    if (announcement.kind == Kind::renamed &&
        std::exchange(member->name, announcement.name) == announcement.name)
        return;
    if (member->introduced) {
        member->tracker->hold();
        steps_.push_back({member, announcement});
        return;
    }
    if (member->tracker && member->tracker->excluded())
        member->first_name = member->name;
    else
        member->backlog.push_back(announcement);
    if (member->tracker)
        member->tracker->apply(announcement, false);
}

void Roster::remove(const std::shared_ptr<Member>& member)
{
    member->gone = true;
    if (member->tracker)
        member->tracker->hold();
    steps_.push_back({member, {.kind = Kind::removed}});
    present_.remove(member);
    if (empty())
        handlers_.on_presence();
}

void Roster::reconcile(const kernel::Listing& listing, const std::set<Key>& touched)
{
    handlers_.on_listing(listing);
    std::map<DeviceIndex, std::string> unclaimed = listing.devices;
    const auto members = present_;
    std::vector<std::shared_ptr<Member>> unresolved;
    for (const auto& member : members) {
        const auto listed =
            member->index ? unclaimed.extract(*member->index) : decltype(unclaimed)::node_type{};
        if (touched.contains(member->name) || (member->index && touched.contains(*member->index)))
            continue;
        if (!member->index)
            unresolved.push_back(member);
        else if (!listed)
            remove(member);
        else if (listed.mapped() != member->name)
            change(member, {.kind = Kind::renamed, .name = listed.mapped()});
    }

    std::erase_if(unclaimed, [&](const auto& row) {
        return touched.contains(row.first) || touched.contains(row.second);
    });
    for (const auto& member : unresolved) {
        const auto row =
            std::ranges::find(unclaimed, member->name, [](const auto& each) { return each.second; });
        if (row == unclaimed.end())
            remove(member);
        else
            resolve(*member, unclaimed.extract(row).key());
    }
    for (const auto& [index, name] : unclaimed)
        add(index, name);

    if (!touched.empty()) {
        const bool waiting = std::ranges::any_of(present_, [](const auto& member) { return !member->index; });
        census_.request_in(waiting ? 0us : relist_delay);
    }
    advance();
}

void Roster::emit_transient(const Member& member, Events events)
{
    const bool excluded = (member.tracker && (member.tracker->excluded() || member.tracker->outgrown())) ||
                          context_.settings.exclusions.cover(member.name, {});
    for (Event& event : excluded ? Events{} : std::move(events)) {
        event.device_index = member.index;
        event.transient = true;
        event.has_object = false;
        context_.ledger.emit(std::move(event));
    }
}

// Gives false if the device is not ready for it.
bool Roster::try_introduce(Member& member)
{
    if (member.gone) {
        const Device outline{.info =
                                 member.tracker ? member.tracker->info() : DeviceInfo{.name = member.name}};
        emit_transient(member, birth_events(outline, member.first_name, member.backlog));
    } else if (member.tracker && member.tracker->presentable() && !member.tracker->outgrown() &&
               !published_.contains(member.tracker->info().index)) {
        published_.emplace(member.tracker->info().index, member.tracker.get());
        member.tracker->publish(member.first_name, member.backlog);
    } else {
        return false;
    }
    member.introduced = true;
    member.backlog = {};
    return true;
}

void Roster::take(const Step& step)
{
    Member& member = *step.member;
    if (step.announcement.kind != Kind::removed)
        return member.tracker->apply(step.announcement, true);

    if (!member.introduced)
        try_introduce(member);
    const DeviceInfo info = member.tracker ? member.tracker->info() : DeviceInfo{.name = member.name};
    if (member.tracker && find(info.index) == member.tracker.get())
        published_.erase(info.index);
    else
        emit_transient(member, {device_event(EventKind::device_removed, info)});
    if (const auto tracker = std::move(member.tracker))
        tracker->retire();
}

void Roster::advance()
{
    // An object cannot change its ports, so the device starts again.
    std::vector<std::shared_ptr<Member>> outgrown;
    std::ranges::copy_if(present_, std::back_inserter(outgrown),
                         [](const auto& member) { return member->tracker && member->tracker->outgrown(); });
    for (const auto& member : outgrown) {
        remove(member);
        add(member->index, member->name);
    }

    while (!steps_.empty()) {
        Member& member = *steps_.front().member;
        const bool is_addition = steps_.front().announcement.kind == Kind::added;
        if (is_addition && !try_introduce(member) && !(member.tracker && member.tracker->excluded()) &&
            now() < member.deadline)
            return advance_timer_.set_by(member.deadline);
        const Step step = std::move(steps_.front());
        steps_.pop_front();
        if (!is_addition)
            take(step);
    }
    // Those that missed their turn.
    for (const auto& member : present_)
        if (!member->introduced)
            try_introduce(*member);
}

} // namespace rdmad
