#include "kernel/uevent.hpp"

#include "base/text.hpp"
#include "kernel/sysfs_text.hpp"

namespace rdmad::kernel {

Uevent parse_uevent(std::string_view datagram)
{
    const auto field = [&](std::string_view key) { return field_of(datagram, '\0', key); };
    const std::string_view action = field("ACTION");
    const std::string_view subsystem = field("SUBSYSTEM");
    const std::string_view path = field("DEVPATH");
    if (subsystem == "module")
        return {.module_loaded =
                    action == "add" &&
                    (path == "/module/ib_core" || path == "/module/ib_uverbs" || path == "/module/ib_umad")};
    if (subsystem != "infiniband")
        return {};

    // NAME= can still be the old one during a rename.
    Announcement announcement{.name = printable(last_component(path))};
    if (action == "add") {
        announcement.kind = Announcement::Kind::added;
    } else if (action == "remove") {
        announcement.kind = Announcement::Kind::removed;
    } else if (action == "move") {
        announcement.kind = Announcement::Kind::renamed;
        announcement.old_name = printable(last_component(field("DEVPATH_OLD")));
    } else {
        return {};
    }
    // `udevadm trigger` replays events for devices that stay where they are.
    if (!field("SYNTH_UUID").empty())
        return {};
    return {.announcement = std::move(announcement)};
}

} // namespace rdmad::kernel
