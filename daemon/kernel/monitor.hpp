#pragma once

#include "base/event_loop.hpp"
#include "kernel/announcement_merger.hpp"
#include "kernel/rtnetlink.hpp"

namespace rdmad::kernel {

struct Notices {
    std::vector<LinkNotice> links;
    std::vector<Announcement> devices;
    bool module_loaded = false;
    bool overflow = false;
};

// Listens to uevents, rtnetlink and, on request, nldev. Never blocks.
class Monitor {
public:
    Monitor(EventLoop& loop, int buffer_size, std::function<void()> on_readable);

    // The socket pins ib_core, so it should be open only while a device exists.
    void listen_to_nldev(bool listen);
    void set_buffer_size(int size);
    Notices drain();

private:
    struct Listener {
        Listener(Monitor& monitor, int protocol, std::initializer_list<int> groups);

        NetlinkSocket socket;
        IoWatch watch;
    };

    EventLoop& loop_;
    int buffer_size_;
    std::function<void()> on_readable_;
    Listener uevents_;
    Listener routes_;
    std::optional<Listener> nldev_;
    AnnouncementMerger merger_;
};

} // namespace rdmad::kernel
