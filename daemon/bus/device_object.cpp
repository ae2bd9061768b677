#include "bus/device_object.hpp"

namespace rdmad::bus {
namespace {

void write_resources(sdbus::Message& message, const Resources& resources)
{
    DictionaryWriter writer{message};
    writer.add({{"counts", resources.counts},
                {"truncated", resources.truncated},
                {"sample_time_usec", to_usec(resources.time)}});
    std::vector<Dictionary> holders;
    for (const auto& [holder, counts] : resources.holders) {
        const auto* pid = std::get_if<uint32_t>(&holder);
        holders.push_back(
            to_dictionary({pid != nullptr ? Record::value_type{"pid", *pid}
                                          : Record::value_type{"kernel", std::get<std::string>(holder)},
                           {"counts", counts}}));
    }
    writer.add("holders", "aa{sv}", holders);
    writer.finish();
}

} // namespace

DeviceObject::DeviceObject(Backend& backend, const Device& device)
    : Exported(backend, path_of(device.info.index)), device_(device)
{
    registerAdaptor();
}

Paths DeviceObject::Ports()
{
    Paths paths;
    for (const auto& [number, port] : device_.ports)
        paths.push_back(path_of({info().index, number}));
    return paths;
}

void DeviceObject::GetResources(sdbus::Result<Dictionary>&& /*result*/)
{
    controller().read_resources(info().index, answer<Resources>(defer(), write_resources));
}

void DeviceObject::changed_from(const DeviceInfo& before)
{
    const Identity& was = before.identity;
    const Identity& is = identity();
    Changes changes;
    changes.compare("Name", before.name, info().name);
    changes.compare("NodeGuid", was.node_guid, is.node_guid);
    changes.compare("SystemImageGuid", was.system_image_guid, is.system_image_guid);
    changes.compare("NodeType", was.node_type, is.node_type);
    changes.compare("Protocol", was.protocol, is.protocol);
    changes.compare("FirmwareVersion", was.firmware_version, is.firmware_version);
    changes.compare("Description", was.description, is.description);
    changes.compare("Driver", was.placement.driver, is.placement.driver);
    changes.compare("BoardId", was.board_id, is.board_id);
    changes.compare("HcaType", was.hca_type, is.hca_type);
    changes.compare("PciAddress", was.placement.pci_address, is.placement.pci_address);
    changes.compare("NumaNode", was.numa_node, is.numa_node);
    changes.compare("PcieSpeedMts", was.pcie.speed_mts, is.pcie.speed_mts);
    changes.compare("PcieMaxSpeedMts", was.pcie.max_speed_mts, is.pcie.max_speed_mts);
    changes.compare("PcieWidthLanes", was.pcie.lanes, is.pcie.lanes);
    changes.compare("PcieMaxWidthLanes", was.pcie.max_lanes, is.pcie.max_lanes);
    changes.compare("PhysicalFunction", before.physical_function, info().physical_function);
    changes.compare("VirtualFunctionNumber", was.virtual_function_number, is.virtual_function_number);
    changes.compare("SubDeviceType", was.sub_device_type, is.sub_device_type);
    changes.compare("Parent", before.parent, info().parent);
    changes.compare("Capabilities", was.capability_flags, is.capability_flags);
    changes.compare("DeviceNodes", was.device_nodes, is.device_nodes);
    changes.compare("Stale", before.stale_since.has_value(), Stale());
    changes.compare("Faults", before.faults, info().faults);
    emit(changes);
}

} // namespace rdmad::bus
