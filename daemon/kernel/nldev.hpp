#pragma once

#include "kernel/netlink_socket.hpp"
#include "kernel/nldev_messages.hpp"

#include <mutex>

namespace rdmad::kernel {

// The requests of nldev, from any thread. Its sockets load and pin ib_core for as long as it lives.
class Nldev {
public:
    NldevSystem system();
    // Can skip a device if another one disappears meanwhile.
    std::vector<NldevDevice> devices();
    NldevDevice device(DeviceIndex device);
    NldevPort port(DeviceIndex device, PortNumber port);
    VerbsNode verbs_node(DeviceIndex device);

    std::vector<HardwareCounter> counter_values(DeviceIndex device, PortNumber port);
    std::vector<HardwareCounter> counter_status(DeviceIndex device, PortNumber port);
    // Disables every other optional counter.
    void enable_counters(DeviceIndex device, PortNumber port, const std::vector<uint32_t>& indexes);
    QpCounters qp_counters(DeviceIndex device, PortNumber port, const std::function<void()>& on_progress);
    void set_qp_grouping(DeviceIndex device, PortNumber port, QpGrouping grouping);
    Resources resources(DeviceIndex device, const std::function<void()>& on_progress);

private:
    void exchange(const NetlinkRequest& request, const std::function<void(const Attributes&)>& on_reply);
    template <typename Parser>
    auto ask(const NetlinkRequest& request, Parser parse);

    std::mutex mutex_;
    std::vector<NetlinkSocket> idle_sockets_;
};

} // namespace rdmad::kernel
