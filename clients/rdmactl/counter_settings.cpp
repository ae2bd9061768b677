#include "rdmactl/counter_settings.hpp"

#include "proxy/program.hpp"
#include "rdmactl/counter_reader.hpp"
#include "rdmactl/json.hpp"
#include "rdmactl/selection.hpp"
#include "rdmactl/table.hpp"
#include "rdmactl/wording.hpp"

#include <fmt/core.h>

namespace rdmad::client {
namespace {

template <typename MakeCall>
void change_ports(Bus& bus, const Invocation& invocation, MakeCall make_call)
{
    if (invocation.names.empty())
        throw UsageError{"name the ports to change"};
    const Inventory inventory = select(bus, invocation.names).inventory;
    for (const PortView& port : inventory.sorted_ports())
        if (const Message reply = bus.call(make_call(*port.path)); reply.is_error())
            throw std::runtime_error{fmt::format("cannot change {}: {}", port.name(), reply.error().what())};
}

std::map<std::string, bool> optional_changes(const CountersOptions& options)
{
    std::map<std::string, bool> changes;
    for (const std::string& name : options.enable)
        changes[name] = true;
    for (const std::string& name : options.disable)
        if (changes.try_emplace(name, false).first->second)
            throw UsageError{fmt::format("cannot both enable and disable {}", name)};
    return changes;
}

void add_qp_rows(Table& table, const PortView& port, const QpCounters& state)
{
    const std::string mode =
        state.criteria.empty() ? state.mode : state.mode + ":" + join(state.criteria, ",");
    if (state.sets.empty())
        table.add_row({port.name(), mode, "", "", "", "", "", "", ""});
    for (const QpCounterSet& set : state.sets)
        for (const auto& [name, value] : set.counters)
            table.add_row({port.name(), mode, std::to_string(set.id), set.qp_type, number_text(set.pid),
                           process_name(set.pid), std::to_string(set.qps.size()), name,
                           std::to_string(value)});
}

} // namespace

void optional_counters(Bus& bus, const Invocation& invocation, const CountersOptions& options)
{
    const auto changes = optional_changes(options);
    if (!changes.empty())
        change_ports(bus, invocation,
                     [&](const ObjectPath& port) { return calls::set_optional(bus, port, changes); });

    CounterReader reader{bus, invocation.names};
    const Samples samples = changes.empty() ? reader.read(0us) : reader.read_after(now());
    Json json = Json::array();
    Table table{{{"PORT"}, {"COUNTER"}, {"ENABLED"}, {"VALUE", Table::Style::number}}};
    for (const CounterOwner& owner : reader.owners(samples)) {
        const Sample& sample = samples.at(*owner.path);
        for (const auto& [name, enabled] : sample.optional) {
            std::optional<uint64_t> value;
            if (const auto found = sample.driver.find(name); found != sample.driver.end())
                value = found->second;
            json.push(Json::about(*owner.device, owner.port)
                          .set("name", name)
                          .set("enabled", enabled)
                          .set("value", value));
            table.add_row({owner.name(), name, yes_no(enabled), number_text(value)});
        }
    }
    if (invocation.json)
        json.print();
    else if (table.empty())
        fmt::print(stderr, "No optional counters.\n");
    else
        table.print();
}

void qp_counters(Bus& bus, const Invocation& invocation, const CountersOptions& options)
{
    if (!options.qp_mode.empty()) {
        std::vector<std::string> criteria = options.qp_mode;
        if (std::erase(criteria, "off") > 0 && !criteria.empty())
            throw UsageError{"--qp-mode: off goes with nothing else"};
        change_ports(bus, invocation,
                     [&](const ObjectPath& port) { return calls::set_qp_counter_mode(bus, port, criteria); });
    }

    const Inventory inventory = select(bus, invocation.names).inventory;
    constexpr auto number = Table::Style::number;
    Json json = Json::array();
    Table table{{{"PORT"},
                 {"MODE"},
                 {"SET", number},
                 {"TYPE"},
                 {"PID", number},
                 {"PROCESS"},
                 {"QPS", number},
                 {"COUNTER"},
                 {"VALUE", number}}};
    const Failures failures = ask_each<QpCounters>(bus, inventory.sorted_ports(), calls::get_qp_counters,
                                                   [&](const PortView& port, const QpCounters& state) {
                                                       json.push(Json::about(port).add_fields(state));
                                                       add_qp_rows(table, port, state);
                                                   });
    if (invocation.json)
        json.print();
    else
        table.print();
    failures.throw_if_any();
}

} // namespace rdmad::client
