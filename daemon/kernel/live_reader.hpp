#pragma once

#include "kernel/cached.hpp"
#include "kernel/gid_netdevs.hpp"
#include "kernel/sysfs_reader.hpp"
#include "kernel/verbs.hpp"

namespace rdmad::kernel {

// Shared by the readers, so that it goes away with the last device and ib_core can be unloaded.
struct RdmaCore {
    Nldev nldev;
    Verbs verbs;
};

// A device of the running kernel: nldev where it has the answer, verbs for GIDs, sysfs for the rest.
class LiveReader : public SysfsReader {
public:
    LiveReader(std::shared_ptr<RdmaCore> core, Directory sys, std::shared_ptr<CounterCommons> commons,
               DeviceIndex index);

    Placement locate() override;
    Description describe(const Placement& placement) override;
    std::shared_ptr<VerbsContext> event_source() override { return holds_context_ ? context_ : nullptr; }

    PortQuery query_port(PortNumber port) override;
    GidTable gids(PortNumber port) override;
    std::optional<uint32_t> mtu(PortNumber port) override;
    void rest() override;

    Resources resources(const Progress& on_progress) override;
    QpCounters qp_counters(PortNumber port, const Progress& on_progress) override;
    void set_qp_grouping(PortNumber port, QpGrouping grouping) override;
    std::map<std::string, bool> set_optional_counters(PortNumber port,
                                                      const std::map<std::string, bool>& changes) override;

private:
    LinkLayer link_layer(PortNumber port) override;
    // Null where verbs cannot be used.
    const VerbsContext* verbs();

    std::shared_ptr<RdmaCore> core_;
    NldevDevice node_;
    VerbsNode verbs_node_;
    std::map<PortNumber, LinkLayer> link_layers_;

    std::shared_ptr<VerbsContext> context_;
    bool holds_context_ = false;
    Backoff verbs_backoff_;
    // Of all ports, for one run of reads.
    std::optional<std::map<PortNumber, GidTable>> fresh_gids_;
    std::map<PortNumber, ResolvedGids> known_gids_;

    Cached<Resources> resources_;
    std::map<PortNumber, Cached<QpCounters>> qp_counters_;
};

} // namespace rdmad::kernel
