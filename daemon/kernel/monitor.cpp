#include "kernel/monitor.hpp"

#include "kernel/nldev_abi.hpp"
#include "kernel/nldev_messages.hpp"
#include "kernel/uevent.hpp"

#include <linux/rtnetlink.h>

namespace rdmad::kernel {
namespace {

constexpr int kernel_uevent_group = 1;
constexpr int max_rounds = 64;

} // namespace

Monitor::Listener::Listener(Monitor& monitor, int protocol, std::initializer_list<int> groups)
    : socket(protocol), watch(monitor.loop_, socket.fd(), monitor.on_readable_)
{
    socket.subscribe(groups, monitor.buffer_size_);
}

Monitor::Monitor(EventLoop& loop, int buffer_size, std::function<void()> on_readable)
    : loop_(loop), buffer_size_(buffer_size), on_readable_(std::move(on_readable)),
      uevents_(*this, NETLINK_KOBJECT_UEVENT, {kernel_uevent_group}),
      routes_(*this, NETLINK_ROUTE, {RTNLGRP_LINK, RTNLGRP_IPV4_IFADDR, RTNLGRP_IPV6_IFADDR})
{
}

void Monitor::listen_to_nldev(bool listen)
{
    if (!listen)
        nldev_.reset();
    else if (!nldev_)
        nldev_.emplace(*this, NETLINK_RDMA, std::initializer_list<int>{abi::group_notify});
}

void Monitor::set_buffer_size(int size)
{
    buffer_size_ = size;
    uevents_.socket.set_buffer_size(size);
    routes_.socket.set_buffer_size(size);
    if (nldev_)
        nldev_->socket.set_buffer_size(size);
}

Notices Monitor::drain()
{
    Notices notices;
    std::vector<Announcement> from_uevents;
    std::vector<Announcement> from_nldev;
    const auto on_uevent = [&](Bytes datagram) {
        Uevent uevent = parse_uevent({reinterpret_cast<const char*>(datagram.data()), datagram.size()});
        notices.module_loaded |= uevent.module_loaded;
        if (uevent.announcement)
            from_uevents.push_back(std::move(*uevent.announcement));
    };
    const auto on_nldev = [&](Bytes datagram) {
        for (const NetlinkMessage& message : split_datagram(datagram))
            if (auto announcement = parse_notification(Attributes{message.payload});
                announcement && message.type == abi::message_type(abi::command_monitor))
                from_nldev.push_back(std::move(*announcement));
    };

    // Until both are empty at once, so that neither is ahead of the other.
    for (int round = 0; round < max_rounds; ++round)
        if (uevents_.socket.drain(on_uevent) + (nldev_ ? nldev_->socket.drain(on_nldev) : 0) == 0)
            break;
    // Last, so that the netdevs are known as of every announcement above.
    routes_.socket.drain([&](Bytes datagram) {
        for (const NetlinkMessage& message : split_datagram(datagram))
            if (auto notice = parse_link_notice(message))
                notices.links.push_back(std::move(*notice));
    });

    notices.devices = merger_.merge(from_uevents, from_nldev);
    for (Listener* listener : {&uevents_, &routes_, nldev_ ? &*nldev_ : nullptr})
        notices.overflow |= listener != nullptr && listener->socket.take_overflow();
    if (notices.overflow)
        merger_.forget();
    return notices;
}

} // namespace rdmad::kernel
