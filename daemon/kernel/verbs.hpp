#pragma once

#include "base/handle.hpp"
#include "model/gid.hpp"

#include <atomic>
#include <map>
#include <mutex>

#include <infiniband/verbs.h>

namespace rdmad::kernel {

struct VerbsEvent {
    enum class Kind : uint8_t { port_up, port_down, port_changed, gids_changed, pkeys_changed, fatal };

    Kind kind = Kind::port_changed;
    PortNumber port{};
};

// An open device. On most drivers it holds up the device's removal, and closing it can wait for firmware.
class VerbsContext {
public:
    explicit VerbsContext(ibv_context* context);

    // Netdevs have only their indexes, in whichever namespace they are.
    std::optional<std::map<PortNumber, GidTable>> gid_tables() const;
    std::optional<uint32_t> mtu(PortNumber port) const;

    int event_fd() const { return context_->async_fd; }
    // Never blocks.
    std::vector<VerbsEvent> drain_events();
    // Whether drain_events() has found that the kernel took the device away from this context.
    bool cut_off() const { return cut_off_; }

private:
    Handle<ibv_context, ibv_close_device> context_;
    std::atomic<bool> cut_off_{false};
};

// Opens devices, from any thread. libibverbs can only list them all, so the list is kept.
class Verbs {
public:
    // Null if that cannot be done, as without the device's provider library.
    std::shared_ptr<VerbsContext> open(DeviceIndex index, std::string_view node);

private:
    using List = std::shared_ptr<ibv_device*>;

    std::pair<List, ibv_device*> find(DeviceIndex index, std::string_view node);

    std::mutex mutex_;
    List list_;
};

} // namespace rdmad::kernel
