#include "kernel/sysfs_net.hpp"

#include "base/text.hpp"
#include "kernel/sysfs_device.hpp"
#include "kernel/sysfs_text.hpp"

#include <net/if.h>
#include <net/if_arp.h>

namespace rdmad::kernel {
namespace {

std::optional<NetdevIndex> index_of(const Directory& root, const std::string& raw_name)
{
    const auto index =
        raw_name.empty() ? std::nullopt : read_number(root, "class/net/" + raw_name + "/ifindex");
    return index ? std::optional{NetdevIndex{*index}} : std::nullopt;
}

std::optional<NetdevIndex> read_lower(const Directory& root, const Directory& netdev)
{
    constexpr std::string_view prefix = "lower_";
    for (const std::string& name : netdev.list(".").value_or(std::vector<std::string>{}))
        if (name.starts_with(prefix))
            return index_of(root, name.substr(prefix.size()));
    return std::nullopt;
}

Link read_link(const Directory& root, const Directory& netdev, Netdev identity)
{
    const bool bond = netdev.status("bonding").has_value();
    Link link{
        .netdev = std::move(identity),
        .kind = bond ? "bond" : printable(field_of(netdev.read("uevent").value_or(""), '\n', "DEVTYPE")),
        .admin_up = (read_number(netdev, "flags").value_or(0) & IFF_UP) != 0,
        .carrier = read_number(netdev, "carrier") == 1U,
        .master = index_of(root, netdev.link_name("master")),
    };
    if (bond) {
        link.active_member = index_of(root, netdev.read("bonding/active_slave").value_or(""));
    } else if (read_number(netdev, "type") == uint32_t{ARPHRD_INFINIBAND}) {
        link.kind = "ipoib";
        link.pkey = read_number(netdev, "pkey");
        if (const auto parent = read_number(netdev, "iflink"); parent && parent != raw(link.netdev.index))
            link.lower = NetdevIndex{*parent};
        else
            link.port_guid = ipoib_port_guid(parse_hardware_address(netdev.text("address")));
    } else if (link.kind != "bridge") {
        link.lower = read_lower(root, netdev);
    }
    return link;
}

} // namespace

Netdev find_netdev(const Directory& root, const std::string& raw_name)
{
    return {index_of(root, raw_name).value_or(NetdevIndex::unknown), printable(raw_name)};
}

std::vector<Link> read_links(const Directory& root)
{
    std::vector<Link> links;
    for (const std::string& name : root.list("class/net").value_or(std::vector<std::string>{})) {
        const auto netdev = root.open("class/net/" + name);
        if (Netdev identity = find_netdev(root, name); netdev && identity.index != NetdevIndex::unknown)
            links.push_back(read_link(root, *netdev, std::move(identity)));
    }
    return links;
}

std::optional<std::string> read_bound_netdev(const Directory& device, PortNumber port)
{
    for (const std::string& name : device.list("device/net").value_or(std::vector<std::string>{})) {
        const std::string path = "device/net/" + name;
        // Old kernels have only dev_id.
        auto number = read_number(device, path + "/dev_port");
        if (!number)
            number = read_number(device, path + "/dev_id");
        if (number.value_or(0) + 1 == raw(port))
            return name;
    }
    const auto parent = device.read("parent");
    return parent == "" ? std::nullopt : parent;
}

} // namespace rdmad::kernel
