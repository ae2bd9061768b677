#pragma once

#include "model/announcement.hpp"

#include <set>
#include <vector>

namespace rdmad::kernel {

// Uevents and nldev tell overlapping parts of one story on two sockets. Only uevents tell of namespace
// moves and, before Linux 6.13, of renames, but they carry just a name, and names are reused at once. This
// puts the two back in the kernel's order and drops the uevents that nldev repeats.
class AnnouncementMerger {
public:
    // Both must run up to the same moment.
    std::vector<Announcement> merge(const std::vector<Announcement>& uevents,
                                    const std::vector<Announcement>& nldev);
    void forget() { unregistered_.clear(); }

private:
    // The names whose "remove" uevent is still to come; it follows UNREGISTER.
    std::multiset<std::string> unregistered_;
};

} // namespace rdmad::kernel
