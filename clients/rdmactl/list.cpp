#include "rdmactl/json.hpp"
#include "rdmactl/selection.hpp"
#include "rdmactl/table.hpp"
#include "rdmactl/verbs.hpp"
#include "rdmactl/wording.hpp"

#include <fmt/core.h>

namespace rdmad::client {

int list(const Invocation& invocation)
{
    Bus bus{invocation.bus};
    const Inventory inventory = select(bus, invocation.names).inventory;
    if (invocation.json) {
        to_json(inventory).print();
        return EXIT_SUCCESS;
    }

    Table table{{{"PORT"},
                 {"STATE"},
                 {"PHYSICAL"},
                 {"LINK"},
                 {"RATE", Table::Style::number},
                 {"NETDEV"},
                 {"BOND", Table::Style::hidden_if_empty},
                 {"PCI", Table::Style::hidden_if_empty},
                 {"HEALTH"}}};
    for (const auto& [path, device, ports] : inventory.sorted_devices()) {
        if (ports.empty())
            table.add_row({device->name, "", "", "", "", "", "", device->pci_address, ""});
        for (const PortView& view : ports) {
            const Port& port = *view.port;
            table.add_row({view.name(), port.state, port.physical_state, port.link_layer,
                           rate_text(port.rate_mbps), port.netdev_name, port.bond ? port.bond->name : "",
                           device->pci_address, port.health});
        }
    }
    if (table.empty())
        fmt::print(stderr, "No RDMA devices.\n");
    table.print();
    return EXIT_SUCCESS;
}

} // namespace rdmad::client
