#include "rdmactl/json.hpp"
#include "rdmactl/selection.hpp"
#include "rdmactl/table.hpp"
#include "rdmactl/verbs.hpp"
#include "rdmactl/wording.hpp"

namespace rdmad::client {
namespace {

void print_json(const std::vector<PortView>& ports)
{
    Json entries = Json::array();
    for (const PortView& view : ports)
        for (const Gid& gid : view.port->gids)
            entries.push(Json::about(view)
                             .add_fields(gid)
                             .set("ipv4", ipv4_of(gid))
                             .set("preferred", view.port->prefers(gid)));
    entries.print();
}

void print_table(const std::vector<PortView>& ports)
{
    Table table{{{"PORT"}, {"INDEX", Table::Style::number}, {"GID"}, {"TYPE"}, {"NETDEV"}, {"NOTE"}}};
    for (const PortView& view : ports)
        for (const Gid& gid : view.port->gids) {
            const char* note = gid.foreign ? "other-namespace" : "";
            table.add_row({view.name(), std::to_string(gid.index), gid.gid, gid.type, gid.netdev,
                           view.port->prefers(gid) ? "preferred" : note});
        }
    table.print();
}

} // namespace

int gids(const Invocation& invocation)
{
    Bus bus{invocation.bus};
    const Inventory inventory = invocation.names.empty() ? ask<GidTables>(bus, calls::get_gid_tables(bus))
                                                         : select(bus, invocation.names).inventory;
    if (invocation.json)
        print_json(inventory.sorted_ports());
    else
        print_table(inventory.sorted_ports());
    return EXIT_SUCCESS;
}

} // namespace rdmad::client
