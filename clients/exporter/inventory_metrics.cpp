#include "exporter/inventory_metrics.hpp"

#include <algorithm>

namespace rdmad::client {
namespace {

constexpr double bytes_per_megabit = 125'000;

// The names are in the order of their numbers; an empty one holds a number that is not in use.
std::optional<uint32_t> number_of(std::string_view name, std::initializer_list<std::string_view> names)
{
    const auto* found = std::ranges::find(names, name);
    if (name.empty() || found == names.end())
        return std::nullopt;
    return static_cast<uint32_t>(found - names.begin());
}

std::optional<uint32_t> health_level(std::string_view health)
{
    return number_of(health, {"ok", "warning", "critical"});
}

template <typename T>
std::optional<double> scaled(std::optional<T> value, double factor = 1)
{
    return value ? std::optional{*value * factor} : std::nullopt;
}

// Findings can share a code, and samples must not share their labels.
void count_findings(Family& family, const Labels& labels, const std::vector<Finding>& findings)
{
    std::map<std::pair<std::string_view, std::string_view>, uint32_t> counts;
    for (const Finding& finding : findings)
        ++counts[{finding.code, finding.severity}];
    for (const auto& [key, count] : counts)
        family.add(labels.with({{"code", key.first}, {"severity", key.second}}), count);
}

void add_host(Exposition& page, const Manager& manager)
{
    page.gauge("rdmad_daemon_info", "The daemon's version and source.")
        .add({{"version", manager.version}, {"source", manager.source}}, true);
    page.gauge("rdmad_kernel_events", "Whether nldev notifications are in use.")
        .add({}, manager.kernel_events);
    page.gauge("rdmad_health_level", "The host's health: 0 ok, 1 warning, 2 critical.")
        .add({}, health_level(manager.health));
    page.gauge("rdmad_missing_ports", "Expected ports that do not exist.")
        .add({}, static_cast<uint32_t>(
                     std::ranges::count(manager.health_reasons, "port-missing", &Finding::code)));
}

void add_devices(Exposition& page, const std::vector<DeviceView>& devices)
{
    Family& info = page.gauge("rdmad_device_info", "The identity and place of a device.");
    Family& stale = page.gauge("rdmad_device_stale", "Whether a read is stuck in the device.");
    Family& faults = page.gauge("rdmad_device_faults", "What cannot be read from the device, by code.");
    Family& speed = page.gauge("rdmad_device_pcie_transfers_per_second", "The PCIe speed of one lane.");
    Family& max_speed =
        page.gauge("rdmad_device_pcie_max_transfers_per_second", "The highest PCIe speed of one lane.");
    Family& width = page.gauge("rdmad_device_pcie_lanes", "The PCIe width.");
    Family& max_width = page.gauge("rdmad_device_pcie_max_lanes", "The widest PCIe link.");

    for (const DeviceView& view : devices) {
        const Device& device = *view.device;
        const Labels labels = labels_of(device);
        info.add(labels.with({{"driver", device.driver},
                              {"protocol", device.protocol},
                              {"node_guid", device.node_guid},
                              {"firmware_version", device.firmware_version},
                              {"pci_address", device.pci_address},
                              {"numa_node", device.numa_node ? std::to_string(*device.numa_node) : ""}}),
                 true);
        stale.add(labels, device.stale);
        count_findings(faults, labels, device.faults);
        speed.add(labels, scaled(device.pcie_speed_mts, 1e6));
        max_speed.add(labels, scaled(device.pcie_max_speed_mts, 1e6));
        width.add(labels, device.pcie_width_lanes);
        max_width.add(labels, device.pcie_max_width_lanes);
    }
}

void add_ports(Exposition& page, const std::vector<PortView>& ports)
{
    Family& info = page.gauge("rdmad_port_info", "The link layer, netdev and PCI address of a port.");
    Family& active = page.gauge("rdmad_port_active", "Whether the port is active.");
    Family& ready = page.gauge("rdmad_port_ready", "Whether the port is active and has a usable GID.");
    Family& expected = page.gauge("rdmad_port_expected", "Whether the daemon's settings expect the port.");
    Family& rate = page.gauge("rdmad_port_rate_bytes_per_second", "The rate of the link.");
    Family& mtu = page.gauge("rdmad_port_mtu_bytes", "The active RDMA MTU.");
    Family& downs = page.counter("rdmad_port_link_downs_total", "How often the port left the active state.");
    Family& health = page.gauge("rdmad_port_health_level", "The port's health: 0 ok, 1 warning, 2 critical.");
    Family& findings = page.gauge("rdmad_port_findings", "The reasons for the port's health, by code.");
    Family& gid_index = page.gauge("rdmad_port_preferred_gid_index", "The index of the preferred GID.");
    Family& gid_info = page.gauge("rdmad_port_preferred_gid_info", "The preferred GID.");

    for (const PortView& view : ports) {
        const Port& port = *view.port;
        const Labels labels = labels_of(view);
        info.add(labels.with({{"link_layer", port.link_layer},
                              {"netdev", port.netdev_name},
                              {"bond", port.bond ? port.bond->name : ""},
                              {"pci_address", view.device->pci_address}}),
                 true);
        if (!port.state.empty())
            active.add(labels, port.is_active());
        ready.add(labels, port.ready);
        expected.add(labels, port.expected);
        rate.add(labels, scaled(port.rate_mbps, bytes_per_megabit));
        mtu.add(labels, port.mtu_bytes);
        downs.add(labels, port.link_downs);
        health.add(labels, health_level(port.health));
        count_findings(findings, labels, port.health_reasons);
        gid_index.add(labels, scaled(port.preferred_gid_index));
        for (const Gid& gid : port.gids)
            if (port.prefers(gid))
                gid_info.add(labels.with({{"gid", gid.gid}, {"type", gid.type}, {"netdev", gid.netdev}}),
                             true);
    }
}

void add_node_metrics(Exposition& page, const std::vector<DeviceView>& devices)
{
    Family& info = page.gauge("node_infiniband_info", "The board, firmware and type of a device.");
    Family& state = page.gauge("node_infiniband_state_id",
                               "The port's state: 1 down, 2 init, 3 armed, 4 active, 5 active-defer.");
    Family& physical = page.gauge("node_infiniband_physical_state_id",
                                  "The port's physical state: 1 sleep, 2 polling, 3 disabled, 4 training, "
                                  "5 link up, 6 error recovery, 7 phy test.");
    Family& rate = page.gauge("node_infiniband_rate_bytes_per_second", "The rate of the link.");

    for (const DeviceView& view : devices) {
        info.add({{"board_id", view.device->board_id},
                  {"device", view.device->name},
                  {"firmware_version", view.device->firmware_version},
                  {"hca_type", view.device->hca_type}},
                 true);
        for (const PortView& port : view.ports) {
            const Labels labels = labels_of(port);
            state.add(labels, number_of(port.port->state,
                                        {"nop", "down", "init", "armed", "active", "active-defer"}));
            physical.add(labels, number_of(port.port->physical_state,
                                           {"", "sleep", "polling", "disabled", "training", "link-up",
                                            "error-recovery", "phy-test", "", "offline", "", "test"}));
            rate.add(labels, scaled(port.port->rate_mbps, bytes_per_megabit));
        }
    }
}

} // namespace

Labels labels_of(const Device& device)
{
    Labels labels;
    labels.add("device", device.name);
    return labels;
}

Labels labels_of(const PortView& port)
{
    Labels labels = labels_of(*port.device);
    labels.add("port", std::to_string(port.port->number));
    return labels;
}

std::string inventory_metrics(const Inventory& inventory, NodeMetrics node_metrics)
{
    const std::vector<DeviceView> devices = inventory.sorted_devices();
    Exposition page;
    add_host(page, inventory.manager);
    add_devices(page, devices);
    add_ports(page, inventory.sorted_ports());
    if (node_metrics == NodeMetrics::on)
        add_node_metrics(page, devices);

    std::string text;
    page.append_to(text);
    return text;
}

} // namespace rdmad::client
