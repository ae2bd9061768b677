#include "rdmactl/json.hpp"
#include "rdmactl/selection.hpp"
#include "rdmactl/table.hpp"
#include "rdmactl/verbs.hpp"
#include "rdmactl/wording.hpp"

#include <array>

#include <fmt/core.h>

namespace rdmad::client {
namespace {

struct Kind {
    const char* key;
    const char* heading;
};

constexpr auto kinds = std::to_array<Kind>({{"qp", "QP"},
                                            {"cq", "CQ"},
                                            {"mr", "MR"},
                                            {"pd", "PD"},
                                            {"srq", "SRQ"},
                                            {"cm_id", "CM_ID"},
                                            {"ctx", "CTX"}});

Json resources_json(const Device& device, const Resources& held)
{
    Json holders = Json::array();
    for (const ResourceHolder& holder : held.holders)
        holders.push(Json(holder).set("process", process_name(holder.pid)));
    return Json::object().set("device", device.name).add_fields(held).set("holders", std::move(holders));
}

Table new_table()
{
    std::vector<Table::Column> columns{{"DEVICE"}, {"HOLDER"}, {"PID", Table::Style::number}};
    for (const Kind& kind : kinds)
        columns.push_back({kind.heading, Table::Style::number});
    return Table{columns};
}

void add_rows(Table& table, const Device& device, const Resources& held)
{
    const auto add = [&](std::vector<std::string> cells, const CounterValues& counts) {
        for (const Kind& kind : kinds) {
            const auto count = counts.find(kind.key);
            if (count != counts.end())
                cells.push_back(std::to_string(count->second));
            else
                cells.emplace_back(held.counts.contains(kind.key) ? "0" : "");
        }
        table.add_row(cells);
    };
    add({device.name, "(total)", ""}, held.counts);
    for (const ResourceHolder& holder : held.holders)
        add({device.name, holder.kernel.empty() ? process_name(holder.pid) : "[" + holder.kernel + "]",
             number_text(holder.pid)},
            holder.counts);
    if (held.truncated)
        fmt::print(stderr, "{} has too many objects to name the holder of each.\n", device.name);
}

} // namespace

int resources(const Invocation& invocation)
{
    Bus bus{invocation.bus};
    const Inventory inventory = select(bus, invocation.names).inventory;

    Json json = Json::array();
    Table table = new_table();
    const Failures failures = ask_each<Resources>(bus, inventory.sorted_devices(), calls::get_resources,
                                                  [&](const DeviceView& view, const Resources& held) {
                                                      if (invocation.json)
                                                          json.push(resources_json(*view.device, held));
                                                      else
                                                          add_rows(table, *view.device, held);
                                                  });
    if (invocation.json)
        json.print();
    table.print();
    failures.throw_if_any();
    return EXIT_SUCCESS;
}

} // namespace rdmad::client
