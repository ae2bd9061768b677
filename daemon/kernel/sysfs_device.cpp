#include "kernel/sysfs_device.hpp"

#include "base/text.hpp"
#include "kernel/sysfs_text.hpp"

#include <system_error>

#include <fmt/core.h>

namespace rdmad::kernel {
namespace {

constexpr size_t max_ports = 4096;
constexpr uint16_t pkey_base_mask = 0x7fff;

[[noreturn]] void fail(int error)
{
    throw std::system_error(error, std::generic_category());
}

// In numeric order. A table that does not exist is empty.
std::vector<uint32_t> list_numbers(const Directory& directory, const std::string& path,
                                   bool must_exist = false)
{
    const auto names = directory.list(path);
    if (!names && (must_exist || errno != ENOENT))
        fail(errno);
    std::vector<uint32_t> numbers;
    for (const std::string& name : names.value_or(std::vector<std::string>{}))
        if (const auto number = parse_number<uint32_t>(name); number && std::to_string(*number) == name)
            numbers.push_back(*number);
    std::ranges::sort(numbers);
    return numbers;
}

// The parent of a subfunction is an auxiliary device below the PCI function.
std::string pci_function_path(const Directory& device)
{
    return device.link_name("device/subsystem") == "auxiliary" ? "device/.." : "device";
}

std::optional<uint32_t> read_lanes(const Directory& function, const std::string& file)
{
    // Virtual functions say 0 or 255.
    const auto lanes = read_number(function, file);
    return lanes > 0U && lanes <= 32U ? lanes : std::nullopt;
}

std::optional<uint32_t> find_virtual_function_number(const Directory& function, const std::string& address)
{
    constexpr std::string_view prefix = "virtfn";
    for (const std::string& name : function.list("physfn").value_or(std::vector<std::string>{}))
        if (name.starts_with(prefix) && function.link_name("physfn/" + name) == address)
            return parse_number<uint32_t>(std::string_view{name}.substr(prefix.size()));
    return std::nullopt;
}

void read_pci_function(const Directory& function, Identity& identity)
{
    identity.numa_node = parse_number<int32_t>(function.text("numa_node")).value_or(-1);
    identity.pcie = {
        .speed_mts = parse_pcie_speed(function.text("current_link_speed")),
        .max_speed_mts = parse_pcie_speed(function.text("max_link_speed")),
        .lanes = read_lanes(function, "current_link_width"),
        .max_lanes = read_lanes(function, "max_link_width"),
    };
    identity.physical_function_address = function.link_name("physfn");
    if (identity.is_virtual_function() && !identity.virtual_function_number)
        identity.virtual_function_number =
            find_virtual_function_number(function, identity.placement.pci_address);
}

// sysfs does not name the protocol, so take it from the shape of the first port.
Protocol guess_protocol(const Directory& device, NodeType node_type)
{
    if (node_type == NodeType::rnic)
        return Protocol::iwarp;
    if (node_type == NodeType::usnic || node_type == NodeType::usnic_udp)
        return Protocol::usnic;
    const auto ports = list_numbers(device, "ports");
    if (ports.empty())
        return Protocol::unknown;
    const PortNumber first{ports.front()};
    const LinkLayer link_layer = read_link_layer(device, first);
    if (link_layer == LinkLayer::infiniband)
        return device.link_name("device/driver") == "hfi1" ? Protocol::opa : Protocol::ib;
    const auto slots = device.list(port_path(first, "gids"));
    return link_layer == LinkLayer::ethernet && !(slots && slots->empty()) ? Protocol::roce
                                                                           : Protocol::unknown;
}

} // namespace

std::string port_path(PortNumber port, std::string_view file)
{
    return fmt::format("ports/{}/{}", raw(port), file);
}

std::optional<uint32_t> read_number(const Directory& directory, const std::string& path)
{
    return parse_leading_number(directory.read(path).value_or(""));
}

Placement read_placement(const Directory& device)
{
    const std::string parent = device.link_name("device");
    // A software device has no parent; in a copy, the link may have become a directory.
    if (parent.empty() && !device.status("device"))
        return {};
    Placement placement{device.link_name("device/driver"), parent};
    if (!is_pci_address(placement.pci_address))
        placement.pci_address.clear();
    if (placement.driver.empty())
        placement.driver = printable(field_of(device.read("device/uevent").value_or(""), '\n', "DRIVER"));
    if (placement.pci_address.empty())
        placement.pci_address = printable(
            field_of(device.read(pci_function_path(device) + "/uevent").value_or(""), '\n', "PCI_SLOT_NAME"));
    return placement;
}

void read_board(const Directory& device, Identity& identity)
{
    identity.description = device.text("node_desc");
    identity.board_id = device.text("board_id");
    identity.hca_type = device.text("hca_type");
    if (identity.placement.pci_address.empty())
        return;
    if (const auto function = device.open(pci_function_path(device)))
        read_pci_function(*function, identity);
}

Identity read_node(const Directory& device)
{
    const auto node_type =
        static_cast<NodeType>(std::min(read_number(device, "node_type").value_or(0), 255U));
    Identity identity{
        .node_guid = device.text("node_guid"),
        .system_image_guid = device.text("sys_image_guid"),
        .node_type = node_type,
        .firmware_version = device.text("fw_ver"),
    };
    try {
        identity.protocol = guess_protocol(device, node_type);
    } catch (const std::system_error&) {
        // list_ports() reports it.
    }
    return identity;
}

std::vector<PortNumber> list_ports(const Directory& device)
{
    std::vector<PortNumber> ports;
    for (const uint32_t number : list_numbers(device, "ports", true))
        ports.push_back(PortNumber{number});
    if (ports.size() > max_ports)
        fail(EFBIG);
    return ports;
}

LinkLayer read_link_layer(const Directory& device, PortNumber port)
{
    return parse_link_layer(device.read(port_path(port, "link_layer")).value_or(""));
}

std::optional<Rate> read_rate(const Directory& device, PortNumber port)
{
    return parse_rate(device.read(port_path(port, "rate")).value_or(""));
}

PortStatus read_port_status(const Directory& device, PortNumber port)
{
    const auto text = device.read(port_path(port, "state"));
    if (!text)
        fail(errno);
    const auto state = parse_leading_number(*text);
    if (!state)
        fail(EBADMSG);

    PortStatus status{
        .state = static_cast<PortState>(std::min<uint32_t>(*state, raw(PortState::unknown))),
        .physical_state = static_cast<PhysicalState>(
            std::min(read_number(device, port_path(port, "phys_state")).value_or(0), 255U)),
        .link_layer = read_link_layer(device, port),
        .rate = read_rate(device, port),
    };
    // Other ports have these files too, with nothing meaningful in them.
    if (status.link_layer == LinkLayer::infiniband) {
        status.lid = read_number(device, port_path(port, "lid"));
        status.sm_lid = read_number(device, port_path(port, "sm_lid"));
        status.lmc = read_number(device, port_path(port, "lid_mask_count"));
        if (const auto gid = Gid::parse(device.read(port_path(port, "gids/0")).value_or("")))
            status.subnet_prefix = gid->prefix();
    }
    return status;
}

std::optional<std::vector<uint16_t>> read_pkeys(const Directory& device, PortNumber port,
                                                const std::function<void()>& on_progress)
{
    std::vector<uint16_t> pkeys;
    for (const uint32_t slot : list_numbers(device, port_path(port, "pkeys"))) {
        const auto text = device.read(port_path(port, fmt::format("pkeys/{}", slot)));
        if (!text)
            return std::nullopt;
        if (const uint32_t pkey = parse_leading_number(*text).value_or(0); (pkey & pkey_base_mask) != 0)
            pkeys.push_back(static_cast<uint16_t>(pkey));
        on_progress();
    }
    return pkeys;
}

std::optional<std::string> read_gid_netdev(const Directory& device, PortNumber port, uint32_t index)
{
    const auto name = device.read(port_path(port, fmt::format("gid_attrs/ndevs/{}", index)));
    return name == "" ? std::nullopt : name;
}

GidTable read_gids(const Directory& device, PortNumber port, LinkLayer link_layer)
{
    GidTable table;
    // Tables have holes, so every slot must be read.
    for (const uint32_t slot : list_numbers(device, port_path(port, "gids"))) {
        const std::string path = port_path(port, fmt::format("gids/{}", slot));
        const auto text = device.read(path);
        if (!text && (errno == EMFILE || errno == ENFILE))
            fail(errno);
        const auto gid = Gid::parse(text.value_or(""));
        if (!gid || gid->is_empty_slot(link_layer))
            continue;

        GidEntry entry{.index = slot, .gid = *gid, .type = GidType::ib};
        if (link_layer != LinkLayer::infiniband) {
            entry.type = parse_gid_type(
                device.read(port_path(port, fmt::format("gid_attrs/types/{}", slot))).value_or(""),
                link_layer);
            if (auto name = read_gid_netdev(device, port, slot))
                entry.netdev = Netdev{.name = std::move(*name)};
            // If the slot changed between its three files, the read that this change prompts will get it.
            if (device.read(path) != text)
                continue;
        }
        table.push_back(std::move(entry));
    }
    return table;
}

} // namespace rdmad::kernel
