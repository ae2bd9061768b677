#pragma once

#include "base/handle.hpp"

#include <filesystem>

namespace rdmad::kernel {

// Knows when nothing but counters has changed in a copy of /sys, which spares a poll the reading of it all.
class TreeWatch {
public:
    explicit TreeWatch(std::filesystem::path root);

    // Since the last call. Always true of a tree that inotify cannot vouch for. Can block.
    bool may_have_changed();

private:
    bool take_events();
    void watch_all();

    std::filesystem::path root_;
    FileDescriptor inotify_;
    bool watches_all_ = false;
};

} // namespace rdmad::kernel
