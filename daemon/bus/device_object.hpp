#pragma once

#include "bus/exported.hpp"

#include "Device_adaptor.h"

namespace rdmad::bus {

class DeviceObject final : public Exported<org::rdmad::Rdma1::Device_adaptor> {
public:
    DeviceObject(Backend& backend, const Device& device);
    ~DeviceObject() { unregisterAdaptor(); }

    void changed_from(const DeviceInfo& before);

private:
    const DeviceInfo& info() const { return device_.info; }
    const Identity& identity() const { return device_.info.identity; }

    uint32_t Index() override { return raw(info().index); }
    std::string Name() override { return info().name; }
    std::string NodeGuid() override { return identity().node_guid; }
    std::string SystemImageGuid() override { return identity().system_image_guid; }
    std::string NodeType() override { return name_of(identity().node_type); }
    std::string Protocol() override { return name_of(identity().protocol); }
    std::string FirmwareVersion() override { return identity().firmware_version; }
    std::string Description() override { return identity().description; }
    std::string Driver() override { return identity().placement.driver; }
    std::string BoardId() override { return identity().board_id; }
    std::string HcaType() override { return identity().hca_type; }
    std::string PciAddress() override { return identity().placement.pci_address; }
    int32_t NumaNode() override { return identity().numa_node; }
    uint32_t PcieSpeedMts() override { return or_unknown(identity().pcie.speed_mts); }
    uint32_t PcieMaxSpeedMts() override { return or_unknown(identity().pcie.max_speed_mts); }
    uint32_t PcieWidthLanes() override { return or_unknown(identity().pcie.lanes); }
    uint32_t PcieMaxWidthLanes() override { return or_unknown(identity().pcie.max_lanes); }
    sdbus::ObjectPath PhysicalFunction() override { return path_of(info().physical_function); }
    uint32_t VirtualFunctionNumber() override { return or_unknown(identity().virtual_function_number); }
    std::string SubDeviceType() override { return identity().sub_device_type; }
    sdbus::ObjectPath Parent() override { return path_of(info().parent); }
    std::vector<std::string> Capabilities() override { return capability_names(identity().capability_flags); }
    std::vector<std::string> DeviceNodes() override { return identity().device_nodes; }
    Paths Ports() override;
    bool Stale() override { return info().stale_since.has_value(); }
    Findings Faults() override { return to_findings(info().faults); }

    void GetResources(sdbus::Result<Dictionary>&& result) override;

    const Device& device_;
};

} // namespace rdmad::bus
