#pragma once

// Where the model comes from: the running kernel or a copy of /sys. Everything here can block, so it is
// called on workers. Failures are std::system_error.

#include "model/device.hpp"
#include "model/link_table.hpp"
#include "model/resources.hpp"

#include <functional>

namespace rdmad::kernel {

class VerbsContext;

struct Description {
    Identity identity;
    std::vector<PortNumber> ports;
    bool has_own_counters = false;
    // Why the ports could not be listed.
    std::string error;
};

struct PortQuery {
    PortStatus status;
    std::optional<Netdev> netdev;
};

// Reads one device, on one thread at a time. locate() comes first, then describe().
class DeviceReader {
public:
    using Progress = std::function<void()>;

    virtual ~DeviceReader() = default;

    virtual Placement locate() = 0;
    virtual Description describe(const Placement& placement) = 0;
    // The context whose events tell of InfiniBand changes, where it is safe to hold one.
    virtual std::shared_ptr<VerbsContext> event_source() = 0;

    virtual PortQuery query_port(PortNumber port) = 0;
    virtual GidTable gids(PortNumber port) = 0;
    // These two give nothing if the driver does not answer, which some never do.
    virtual std::optional<uint32_t> mtu(PortNumber port) = 0;
    virtual std::optional<std::vector<uint16_t>> pkeys(PortNumber port, const Progress& on_progress) = 0;
    virtual CounterReading counters(Scope scope, const Progress& on_progress) = 0;
    // Ends a run of reads, and lets go of whatever would hold up the device's removal.
    virtual void rest() = 0;

    virtual Resources resources(const Progress& on_progress) = 0;
    virtual QpCounters qp_counters(PortNumber port, const Progress& on_progress) = 0;
    virtual void set_qp_grouping(PortNumber port, QpGrouping grouping) = 0;
    // Gives the state of every optional counter afterwards.
    virtual std::map<std::string, bool> set_optional_counters(PortNumber port,
                                                              const std::map<std::string, bool>& changes) = 0;
};

struct Listing {
    std::map<DeviceIndex, std::string> devices;
    // Unknown while the RDMA core is not loaded.
    std::optional<bool> kernel_events;
    NetnsMode netns_mode = NetnsMode::unknown;
};

class Source {
public:
    virtual ~Source() = default;

    // A copy of /sys announces nothing, so all of it is polled.
    virtual bool is_live() const = 0;
    // False if it is certain that nothing has changed since the last call. One call at a time.
    virtual bool may_have_changed() { return true; }
    // One call at a time.
    virtual Listing list_devices() = 0;
    virtual std::vector<Link> list_links() = 0;
    // Does not block.
    virtual std::unique_ptr<DeviceReader> open(DeviceIndex index) = 0;
};

std::shared_ptr<Source> make_live_source();
std::shared_ptr<Source> make_tree_source(const std::string& root);

} // namespace rdmad::kernel
