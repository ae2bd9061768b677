#include "kernel/sysfs_reader.hpp"

#include "base/text.hpp"
#include "kernel/sysfs_device.hpp"

#include <system_error>

#include <fmt/core.h>

namespace rdmad::kernel {

SysfsReader::SysfsReader(Directory sys, std::shared_ptr<CounterCommons> commons, Nldev* nldev,
                         DeviceIndex index)
    : sys_(std::move(sys)), commons_(std::move(commons)), nldev_(nldev), index_(index)
{
}

const Directory& SysfsReader::device() const
{
    if (!device_)
        throw std::system_error(ENODEV, std::generic_category());
    return *device_;
}

Description SysfsReader::complete(Identity identity, const Placement& placement, const std::string& raw_name)
{
    identity.placement = placement;
    identity.virtual_function_number = identity_.virtual_function_number;
    read_board(device(), identity);
    for (const std::string folder : {"device/infiniband_verbs", "device/infiniband_mad"})
        for (const std::string& node : device().list(folder).value_or(std::vector<std::string>{})) {
            const std::string path = "/dev/infiniband/" + printable(node);
            if (std::ranges::count(identity.device_nodes, path) == 0 &&
                device().read(fmt::format("{}/{}/ibdev", folder, node)) == raw_name)
                identity.device_nodes.push_back(path);
        }
    identity_ = identity;

    Description description{.identity = std::move(identity),
                            .has_own_counters = device().status("hw_counters").has_value()};
    try {
        description.ports = list_ports(device());
    } catch (const std::system_error& error) {
        description.error = "ports: " + error.code().message();
    }
    return description;
}

LinkLayer SysfsReader::link_layer(PortNumber port)
{
    return read_link_layer(device(), port);
}

GidTable SysfsReader::tidy(GidTable table, LinkLayer link_layer) const
{
    std::erase_if(table, [&](const GidEntry& entry) { return entry.gid.is_empty_slot(link_layer); });
    for (GidEntry& entry : table)
        if (identity_.protocol == Protocol::iwarp)
            entry.type = GidType::iwarp;
    return table;
}

std::optional<std::vector<uint16_t>> SysfsReader::pkeys(PortNumber port, const Progress& on_progress)
{
    return link_layer(port) == LinkLayer::infiniband ? read_pkeys(device(), port, on_progress)
                                                     : std::vector<uint16_t>{};
}

CounterReading SysfsReader::counters(Scope scope, const Progress& on_progress)
{
    CounterReader& reader = counters_.try_emplace(scope, *commons_, nldev_, index_, scope).first->second;
    return reader.read(device(), identity_.placement.driver, on_progress);
}

} // namespace rdmad::kernel
