#include "kernel/announcement_merger.hpp"

#include <algorithm>

namespace rdmad::kernel {

std::vector<Announcement> AnnouncementMerger::merge(const std::vector<Announcement>& uevents,
                                                    const std::vector<Announcement>& nldev)
{
    using Kind = Announcement::Kind;
    std::vector<Announcement> merged;
    auto next = nldev.begin();
    const auto pass_until = [&](auto end) {
        for (; next != end; ++next) {
            merged.push_back(*next);
            if (next->kind == Kind::removed)
                unregistered_.insert(next->name);
        }
    };
    const auto was_unregistered = [&](const Announcement& uevent) {
        return uevent.kind == Kind::removed && !unregistered_.extract(uevent.name).empty();
    };

    for (const Announcement& uevent : uevents) {
        if (was_unregistered(uevent))
            continue;
        const auto twin = std::find_if(next, nldev.end(), [&](const Announcement& each) {
            return each.kind == uevent.kind && each.name == uevent.name;
        });
        if (twin == nldev.end()) {
            merged.push_back(uevent);
            continue;
        }
        pass_until(twin + 1);
        was_unregistered(uevent);
    }
    pass_until(nldev.end());
    return merged;
}

} // namespace rdmad::kernel
