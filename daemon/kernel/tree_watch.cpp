#include "kernel/tree_watch.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include <linux/magic.h>
#include <sys/inotify.h>
#include <sys/vfs.h>

namespace rdmad::kernel {
namespace {

// Watches come out of an allowance that all of a user's programs share.
constexpr size_t max_directories = 16384;

// They are sampled on their own schedule, and a watch would slow each read down.
bool holds_counters(const std::filesystem::path& directory)
{
    const std::filesystem::path name = directory.filename();
    return name == "counters" || name == "counters_ext" || name == "hw_counters";
}

bool watch(const FileDescriptor& inotify, const std::filesystem::path& directory)
{
    constexpr uint32_t changes = IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MODIFY | IN_MOVE;
    // On others, such as sysfs and NFS, files change without an event.
    constexpr std::array<uint32_t, 5> local{EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC, TMPFS_MAGIC,
                                            OVERLAYFS_SUPER_MAGIC};
    struct statfs status {};
    errno = 0;
    return statfs(directory.c_str(), &status) == 0 &&
           std::ranges::count(local, static_cast<uint32_t>(status.f_type)) > 0 &&
           inotify_add_watch(inotify.get(), directory.c_str(), changes) >= 0;
}

} // namespace

TreeWatch::TreeWatch(std::filesystem::path root)
    : root_(std::move(root)), inotify_(inotify_init1(IN_CLOEXEC | IN_NONBLOCK))
{
}

bool TreeWatch::may_have_changed()
{
    if (!inotify_)
        return true;
    const bool changed = take_events();
    if (watches_all_)
        return changed;
    watch_all();
    return true;
}

bool TreeWatch::take_events()
{
    bool any = false;
    std::array<char, 16384> buffer; // NOLINT(*-member-init): filled below
    for (ssize_t size = 0; (size = read(inotify_.get(), buffer.data(), buffer.size())) > 0; any = true)
        for (size_t offset = 0; offset < static_cast<size_t>(size);) {
            inotify_event event{};
            std::memcpy(&event, &buffer.at(offset), sizeof event);
            offset += sizeof event + event.len;
            if ((event.mask & (IN_ISDIR | IN_Q_OVERFLOW)) != 0)
                watches_all_ = false;
        }
    return any;
}

// Links never lead out of the tree, so there is no need to follow them.
void TreeWatch::watch_all()
try {
    size_t count = 0;
    bool watched = watch(inotify_, root_);
    for (std::filesystem::recursive_directory_iterator entry{root_}, end; watched && entry != end; ++entry)
        if (!entry->is_symlink() && entry->is_directory() && !holds_counters(*entry))
            watched = ++count < max_directories && (watch(inotify_, *entry) || errno == ENOENT);
    watches_all_ = watched;
    if (!watched)
        inotify_ = {};
} catch (const std::filesystem::filesystem_error& error) {
    // Unless a directory went meanwhile, the next walk would fail too.
    if (error.code() != std::errc::no_such_file_or_directory)
        inotify_ = {};
}

} // namespace rdmad::kernel
