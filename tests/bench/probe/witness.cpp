#include "witness.hpp"

#include "base/handle.hpp"
#include "bus.hpp"
#include "system.hpp"

#include <array>
#include <functional>
#include <span>
#include <stdexcept>

#include <fcntl.h>
#include <infiniband/verbs.h>
#include <linux/rtnetlink.h>
#include <net/if.h>
#include <poll.h>
#include <sys/socket.h>

namespace rdmad::probe {
namespace {

// RDMA_NL_GROUP_NOTIFY, which headers before Linux 6.12 lack.
constexpr unsigned nldev_notify_group = 4;

bool readable(int fd, Duration timeout)
{
    pollfd watch{fd, POLLIN, 0};
    return checked(::poll(&watch, 1, static_cast<int>(timeout / 1ms)), "poll") > 0;
}

class DescriptorWitness : public Witness {
public:
    using Filter = std::function<bool(std::string_view)>;

    DescriptorWitness(FileDescriptor fd, Filter filter) : fd_(std::move(fd)), filter_(std::move(filter)) {}

    bool hears(Duration timeout) override
    {
        if (!readable(fd_.get(), timeout))
            return false;
        const auto size = checked(::read(fd_.get(), buffer_.data(), buffer_.size()), "read");
        if (size == 0)
            throw std::runtime_error("the witness has ended");
        return filter_({buffer_.data(), static_cast<size_t>(size)});
    }

private:
    FileDescriptor fd_;
    Filter filter_;
    std::array<char, 32768> buffer_{};
};

class OutputWitness : public DescriptorWitness {
public:
    OutputWitness(const Command& command, const std::string& text, FileDescriptor from, FileDescriptor to)
        : DescriptorWitness(std::move(from),
                            [text](std::string_view lines) { return lines.find(text) != std::string::npos; }),
          child_(command, to.get())
    {
    }

private:
    Child child_;
};

class VerbsWitness : public Witness {
public:
    explicit VerbsWitness(const std::string& name)
    {
        int count = 0;
        const Handle<ibv_device*, ibv_free_device_list> devices(ibv_get_device_list(&count));
        for (auto* device : std::span(devices.get(), static_cast<size_t>(count))) {
            if (name == ibv_get_device_name(device))
                context_.reset(ibv_open_device(device));
        }
        if (!context_)
            throw std::runtime_error("cannot open " + name);
    }

    bool hears(Duration timeout) override
    {
        if (!readable(context_->async_fd, timeout))
            return false;
        ibv_async_event event{};
        checked(ibv_get_async_event(context_.get(), &event), "ibv_get_async_event");
        ibv_ack_async_event(&event);
        return event.event_type == IBV_EVENT_PORT_ACTIVE || event.event_type == IBV_EVENT_PORT_ERR;
    }

private:
    Handle<ibv_context, ibv_close_device> context_;
};

class SignalWitness : public Witness {
public:
    using Filter = bool (*)(sd_bus_message*);

    SignalWitness(const std::string& match, Filter filter) : filter_(filter) { bus_.subscribe(match); }

    bool hears(Duration timeout) override
    {
        const auto signal = bus_.next_signal(now() + timeout);
        return signal && filter_(signal.get());
    }

private:
    Bus bus_;
    Filter filter_;
};

bool adds_port_with_gids(sd_bus_message* signal)
{
    bus_checked(sd_bus_message_skip(signal, "o"), "path");
    if (!seek_entry(signal, names::port_interface) || !seek_entry(signal, "Gids"))
        return false;
    bus_checked(sd_bus_message_enter_container(signal, 'v', nullptr), "Gids");
    bus_checked(sd_bus_message_enter_container(signal, 'a', nullptr), "Gids");
    return sd_bus_message_at_end(signal, 0) == 0;
}

std::unique_ptr<Witness> netlink_witness(int protocol, unsigned group, DescriptorWitness::Filter filter)
{
    FileDescriptor fd(checked(::socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, protocol), "netlink"));
    const sockaddr_nl address{AF_NETLINK, 0, 0, 1U << (group - 1)};
    checked(::bind(fd.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), "netlink");
    return std::make_unique<DescriptorWitness>(std::move(fd), std::move(filter));
}

bool is_about_link(std::string_view message, unsigned index)
{
    ifinfomsg link{};
    message.copy(reinterpret_cast<char*>(&link), sizeof link, NLMSG_HDRLEN);
    return static_cast<unsigned>(link.ifi_index) == index;
}

} // namespace

std::unique_ptr<Witness> kernel_witness(const std::string& source)
{
    const auto name = source.substr(source.find(':') + 1);
    if (source.starts_with("verbs:"))
        return std::make_unique<VerbsWitness>(name);
    if (source.starts_with("link:")) {
        const auto index = if_nametoindex(name.c_str());
        return netlink_witness(NETLINK_ROUTE, RTNLGRP_LINK,
                               [index](std::string_view message) { return is_about_link(message, index); });
    }
    // REGISTER is the first thing that nldev says about a new device.
    if (source == "register")
        return netlink_witness(NETLINK_RDMA, nldev_notify_group, [](std::string_view) { return true; });
    throw std::invalid_argument("unknown source " + source);
}

std::unique_ptr<Witness> bus_witness(const std::string& signal)
{
    if (signal == "port-state")
        return std::make_unique<SignalWitness>("member='Event',arg0='port-state'",
                                               [](sd_bus_message*) { return true; });
    if (signal == "port-added")
        return std::make_unique<SignalWitness>("member='InterfacesAdded'", adds_port_with_gids);
    throw std::invalid_argument("unknown signal " + signal);
}

std::unique_ptr<Witness> output_witness(const Command& command, const std::string& text)
{
    std::array<int, 2> ends{};
    checked(::pipe2(ends.data(), O_CLOEXEC), "pipe");
    return std::make_unique<OutputWitness>(command, text, FileDescriptor(ends[0]), FileDescriptor(ends[1]));
}

} // namespace rdmad::probe
