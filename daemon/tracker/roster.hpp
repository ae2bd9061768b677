#pragma once

#include "tracker/device_tracker.hpp"

#include <list>

namespace rdmad {

// Which devices exist, from announcements and from listings.
//
// Announcements take effect in the kernel's order, across devices. A new device is published only once it
// has been read, so those behind it wait for that, for at most half a second. A device that is gone by
// then still gets its events, marked transient.
class Roster {
public:
    struct Handlers {
        // Before the first device is read, and after the last has gone.
        std::function<void()> on_presence;
        std::function<void(const kernel::Listing&)> on_listing;
    };

    Roster(Context& context, Handlers handlers);

    bool empty() const { return present_.empty(); }
    // Null if there is no such device.
    DeviceTracker* find(DeviceIndex index);
    void for_each(const std::function<void(DeviceTracker&)>& visit);

    void announce(const std::vector<Announcement>& announcements);
    // Carries out whatever is ready to be.
    void advance();
    void list(std::function<void()> done) { census_.request(std::move(done)); }

private:
    struct Member {
        // A uevent gives only the name; REGISTER or a listing then gives the index.
        std::optional<DeviceIndex> index;
        std::string name;
        std::string first_name;
        std::unique_ptr<DeviceTracker> tracker;
        // What was announced before its device-added event.
        std::vector<Announcement> backlog;
        Time deadline;
        bool announced = false;
        bool introduced = false;
        bool gone = false;
    };
    struct Step {
        std::shared_ptr<Member> member;
        Announcement announcement;
    };
    using Key = std::variant<DeviceIndex, std::string>;

    void announce(const Announcement& announcement);
    std::shared_ptr<Member> identify(const Announcement& announcement);
    void add(std::optional<DeviceIndex> index, const std::string& name);
    void resolve(Member& member, DeviceIndex index);
    void change(const std::shared_ptr<Member>& member, const Announcement& announcement);
    void remove(const std::shared_ptr<Member>& member);
    void reconcile(const kernel::Listing& listing, const std::set<Key>& touched);

    bool try_introduce(Member& member);
    void emit_transient(const Member& member, Events events);
    void take(const Step& step);

    Context& context_;
    Handlers handlers_;
    std::list<std::shared_ptr<Member>> present_;
    // Also those whose removal is still queued.
    std::map<DeviceIndex, DeviceTracker*> published_;
    std::deque<Step> steps_;
    Census<kernel::Listing, Key> census_;
    Timer advance_timer_;
};

} // namespace rdmad
