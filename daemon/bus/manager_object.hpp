#pragma once

#include "bus/exported.hpp"

#include "Manager_adaptor.h"

namespace rdmad::bus {

class ManagerObject final : public Exported<org::rdmad::Rdma1::Manager_adaptor> {
public:
    // `reload` gives what is wrong with the settings, or nothing.
    ManagerObject(Backend& backend, bool serves_kernel, std::function<std::string()> reload);
    ~ManagerObject() { unregisterAdaptor(); }

    void changed_from(const HostInfo& before);
    void emit_event(const Event& event);

private:
    using ByObject = std::map<sdbus::ObjectPath, Dictionary>;
    using EventRows =
        std::vector<sdbus::Struct<std::string, sdbus::ObjectPath, uint64_t, uint64_t, Dictionary>>;

    const Host& host() const { return controller().host(); }
    std::vector<Address> counters_at(const Paths& objects) const;

    std::string Version() override { return RDMAD_VERSION; }
    std::string InstanceId() override { return instance_id_; }
    std::string Source() override { return serves_kernel_ ? "kernel" : "tree"; }
    bool KernelEvents() override { return host().info.kernel_events; }
    std::string NetnsMode() override { return name_of(host().info.netns_mode); }
    uint64_t LastSequence() override { return controller().history().last_sequence(); }
    std::vector<std::string> ExpectedPorts() override { return host().info.expected_ports; }
    uint64_t MinimumCounterAgeUsec() override
    {
        return static_cast<uint64_t>(host().info.minimum_counter_age.count());
    }
    std::string Health() override { return name_of(host().info.health.level); }
    Findings HealthReasons() override { return to_findings(host().info.health.reasons); }

    Paths FindDevices(const std::string& name) override;
    Paths FindPorts(const std::string& name) override;
    void GetGidTables(sdbus::Result<ByObject>&& result) override;
    void ReadCounters(sdbus::Result<ByObject>&& result, Paths objects, uint64_t max_age_usec) override;
    void GetHistory(sdbus::Result<EventRows, bool, bool>&& result, std::string instance, uint64_t after,
                    uint32_t limit) override;
    void Refresh(sdbus::Result<>&& result) override;
    void Reload(sdbus::Result<>&& result) override;

    std::string instance_id_;
    bool serves_kernel_;
    std::function<std::string()> reload_;
};

} // namespace rdmad::bus
