#pragma once

#include "bus/exported.hpp"

#include "Port_adaptor.h"

namespace rdmad::bus {

class PortObject final : public Exported<org::rdmad::Rdma1::Port_adaptor> {
public:
    PortObject(Backend& backend, DeviceIndex device, const Port& port);
    ~PortObject() { unregisterAdaptor(); }

    void changed_from(const Port& before);

private:
    using Uppers = std::vector<sdbus::Struct<uint32_t, std::string, Dictionary>>;

    const PortStatus& status() const { return port_.status; }

    sdbus::ObjectPath Device() override { return path_of(device_); }
    uint32_t Number() override { return raw(port_.number); }
    std::string State() override { return name_of(status().state); }
    std::string PhysicalState() override { return name_of(status().physical_state); }
    std::string LinkLayer() override { return name_of(status().link_layer); }
    uint32_t RateMbps() override { return or_unknown(status().mbps()); }
    uint32_t WidthLanes() override { return or_unknown(status().lanes()); }
    std::string Speed() override { return name_of(status().speed()); }
    uint32_t MtuBytes() override { return or_unknown(port_.mtu); }
    uint32_t Lid() override { return or_unknown(status().lid); }
    uint32_t SmLid() override { return or_unknown(status().sm_lid); }
    uint32_t Lmc() override { return or_unknown(status().lmc); }
    std::string SubnetPrefix() override;
    std::vector<uint16_t> PKeys() override { return port_.pkeys; }
    uint32_t NetdevIndex() override { return raw(port_.stack.netdev.value_or(Netdev{}).index); }
    std::string NetdevName() override { return port_.stack.netdev.value_or(Netdev{}).name; }
    Dictionary Bond() override;
    Uppers UpperNetdevs() override;
    GidRows Gids() override { return to_gid_rows(port_.gids); }
    int32_t PreferredGidIndex() override { return port_.preferred_gid; }
    bool Ready() override { return port_.ready; }
    uint64_t LinkDowns() override { return port_.link_downs; }
    bool Expected() override { return port_.expected; }
    std::string Health() override { return name_of(port_.health.level); }
    Findings HealthReasons() override { return to_findings(port_.health.reasons); }

    Dictionary SelectGid(const Dictionary& filter) override;

    DeviceIndex device_;
    const Port& port_;
};

} // namespace rdmad::bus
