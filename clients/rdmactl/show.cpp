#include "dbus/names.hpp"
#include "rdmactl/json.hpp"
#include "rdmactl/selection.hpp"
#include "rdmactl/verbs.hpp"
#include "rdmactl/wording.hpp"

#include <fmt/core.h>

namespace rdmad::client {
namespace {

void print_field(std::string_view label, std::string_view value)
{
    fmt::print("{:>20}: {}\n", label, or_dash(value));
}

void print_findings(std::string_view label, const std::vector<Finding>& findings)
{
    for (const Finding& finding : findings)
        print_field(label, finding_text(finding));
}

std::string pcie_text(std::optional<uint32_t> speed_mts, std::optional<uint32_t> lanes)
{
    return speed_mts && lanes ? fmt::format("{:g} GT/s x{}", *speed_mts / 1000.0, *lanes) : "";
}

std::string device_name(Bus& bus, const Inventory& inventory, const ObjectPath& path)
{
    if (path.empty())
        return "";
    if (const auto known = inventory.devices.find(path); known != inventory.devices.end())
        return known->second.name;
    return ask<Device>(bus, calls::get_all(bus, path, names::device_interface)).name;
}

void print_device(Bus& bus, const Inventory& inventory, const Device& device)
{
    fmt::print("Device {}\n", device.name);
    print_field("Index", std::to_string(device.index));
    print_field("Description", device.description);
    print_field("Node type", device.node_type);
    print_field("Protocol", device.protocol);
    print_field("Node GUID", device.node_guid);
    print_field("System image GUID", device.system_image_guid);
    print_field("Driver", device.driver);
    print_field("Firmware", device.firmware_version);
    print_field("Board", device.board_id);
    print_field("HCA type", device.hca_type);
    if (!device.pci_address.empty()) {
        print_field("PCI address", device.pci_address);
        print_field("NUMA node", number_text(device.numa_node));
        print_field("PCIe link", pcie_text(device.pcie_speed_mts, device.pcie_width_lanes));
        print_field("PCIe maximum", pcie_text(device.pcie_max_speed_mts, device.pcie_max_width_lanes));
    }
    if (device.virtual_function_number || !device.physical_function.empty()) {
        print_field("Virtual function", number_text(device.virtual_function_number));
        print_field("Physical function", device_name(bus, inventory, device.physical_function));
    }
    if (!device.sub_device_type.empty()) {
        print_field("Sub-device type", device.sub_device_type);
        print_field("Parent", device_name(bus, inventory, device.parent));
    }
    print_field("Capabilities", join(device.capabilities, " "));
    print_field("Device nodes", join(device.device_nodes, " "));
    print_findings("Fault", device.faults);
}

void print_infiniband(const Port& port)
{
    std::vector<std::string> pkeys;
    pkeys.reserve(port.pkeys.size());
    for (const uint16_t pkey : port.pkeys)
        pkeys.push_back(fmt::format("{:#06x}", pkey));
    print_field("Width", number_text(port.width_lanes, "X"));
    print_field("Speed", port.speed);
    print_field("LID", number_text(port.lid));
    print_field("LMC", number_text(port.lmc));
    print_field("SM LID", number_text(port.sm_lid));
    print_field("Subnet prefix", port.subnet_prefix);
    print_field("P_Keys", join(pkeys, " "));
}

void print_netdevs(const Port& port)
{
    print_field("Netdev", port.netdev_name);
    if (const auto& bond = port.bond)
        print_field("Bond",
                    fmt::format("{} (members {}; up {}; active {})", bond->name, join(bond->members),
                                or_dash(number_text(bond->members_up)), or_dash(bond->active_member)));
    for (const UpperNetdev& upper : port.upper_netdevs)
        print_field("Upper netdev", upper.name + (upper.kind.empty() ? "" : " (" + upper.kind + ")") +
                                        (upper.pkey ? fmt::format(", P_Key {:#06x}", *upper.pkey) : ""));
}

void print_port(const PortView& view)
{
    const Port& port = *view.port;
    fmt::print("\nPort {}\n", view.name());
    print_field("State", state_text(port));
    print_field("Link layer", port.link_layer);
    print_field("Rate", rate_text(port.rate_mbps));
    print_field("MTU", number_text(port.mtu_bytes));
    if (port.link_layer == "infiniband")
        print_infiniband(port);
    print_netdevs(port);

    std::string preferred;
    for (const Gid& gid : port.gids)
        if (port.prefers(gid))
            preferred = fmt::format("{} ({}, {})", gid.index, gid.gid, or_dash(gid.type));
    print_field("Preferred GID", preferred);
    print_field("Ready", yes_no(port.ready));
    print_field("Expected", yes_no(port.expected));
    print_field("Link downs", std::to_string(port.link_downs));
    print_field("Health", port.health);
    print_findings("Finding", port.health_reasons);
}

} // namespace

int show(const Invocation& invocation)
{
    Bus bus{invocation.bus};
    const Inventory inventory = select(bus, invocation.names).inventory;
    if (invocation.json) {
        to_json(inventory).print();
        return EXIT_SUCCESS;
    }

    const char* separator = "";
    for (const DeviceView& device : inventory.sorted_devices()) {
        fmt::print("{}", std::exchange(separator, "\n"));
        print_device(bus, inventory, *device.device);
        for (const PortView& port : device.ports)
            print_port(port);
    }
    return EXIT_SUCCESS;
}

} // namespace rdmad::client
