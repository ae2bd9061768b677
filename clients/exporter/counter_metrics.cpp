#include "exporter/counter_metrics.hpp"

#include "base/time.hpp"
#include "exporter/inventory_metrics.hpp"
#include "proxy/decode.hpp"

#include <fmt/core.h>

namespace rdmad::client {

CounterMetrics::CounterMetrics(NodeMetrics node_metrics)
    : traffic_{{"TxBytes", &page_.counter("rdmad_port_transmit_bytes_total", "Bytes sent.")},
               {"RxBytes", &page_.counter("rdmad_port_receive_bytes_total", "Bytes received.")},
               {"TxPackets", &page_.counter("rdmad_port_transmit_packets_total", "Packets sent.")},
               {"RxPackets", &page_.counter("rdmad_port_receive_packets_total", "Packets received.")}},
      // Untyped, because some drivers put gauges among their counters.
      driver_(page_.declare("rdmad_driver_stat", MetricType::untyped, "A driver's hardware counter, raw.")),
      saturated_(page_.gauge("rdmad_saturated_stat", "A counter that is stuck at its maximum.")),
      age_(page_.gauge("rdmad_sample_age_seconds", "How long ago the counters were read.")),
      stale_(page_.gauge("rdmad_sample_stale", "Present while the device gives no fresh counters."))
{
    if (node_metrics == NodeMetrics::off)
        return;
    node_standard_ = declare(node_standard_counters, "counters");
    node_legacy_ = declare(node_legacy_counters, "counters_ext");
    node_driver_ = declare(node_driver_counters, "hw_counters");
    lifespan_ = &page_.gauge("node_infiniband_lifespan_seconds",
                             "How long the kernel caches hw_counters/, in whole seconds.");
}

CounterMetrics::NodeFamilies CounterMetrics::declare(std::span<const NodeCounter> counters,
                                                     std::string_view directory)
{
    NodeFamilies families;
    for (const auto& [file, metric, in_words] : counters) {
        const auto help = fmt::format("The port's {}/{}{}.", directory, file, in_words ? ", in bytes" : "");
        families[file] = {&page_.counter(fmt::format("node_infiniband_{}", metric), help), in_words};
    }
    return families;
}

void CounterMetrics::set_inventory(const Inventory& inventory)
{
    owners_.clear();
    for (const DeviceView& device : inventory.sorted_devices()) {
        owners_[*device.path] = {labels_of(*device.device), false};
        for (const PortView& port : device.ports)
            owners_[*port.path] = {labels_of(port), true};
    }
}

void CounterMetrics::append_to(std::string& text, Message& reply)
{
    page_.clear();
    reply.read_dictionary("oa{sv}", [&](std::string_view path) {
        if (const auto owner = owners_.find(path); owner != owners_.end())
            reply.read_properties(
                [&](std::string_view name) { return read_property(owner->second, name, reply); });
        else
            reply.skip();
    });
    page_.append_to(text);
}

bool CounterMetrics::read_property(const Owner& owner, std::string_view name, Message& reply)
{
    if (name == "Standard") {
        read_set(owner, reply, node_standard_, nullptr);
    } else if (name == "Legacy") {
        read_set(owner, reply, node_legacy_, nullptr);
    } else if (name == "Driver") {
        read_set(owner, reply, node_driver_, &driver_);
    } else if (name == "Saturated") {
        for (const std::string& counter : decoded<std::vector<std::string>>(reply))
            saturated_.add(named(owner, counter), true);
    } else if (name == "SampleTimeUsec") {
        const Time taken{Duration{decoded<uint64_t>(reply)}};
        age_.add(owner.labels, to_seconds(std::max(now() - taken, 0us)));
    } else if (name == "Stale") {
        stale_.add(owner.labels, decoded<bool>(reply));
    } else if (name == "LifespanUsec" && owner.is_port && lifespan_ != nullptr) {
        lifespan_->add(owner.labels, decoded<uint64_t>(reply) / 1'000'000);
    } else if (const auto traffic = traffic_.find(name); traffic != traffic_.end() && owner.is_port) {
        traffic->second->add(owner.labels, decoded<uint64_t>(reply));
    } else {
        return false;
    }
    return true;
}

void CounterMetrics::read_set(const Owner& owner, Message& reply, const NodeFamilies& node_families,
                              Family* by_name)
{
    reply.read_dictionary("st", [&](std::string_view counter) {
        const auto value = decoded<uint64_t>(reply);
        if (by_name != nullptr)
            by_name->add(named(owner, counter), value);

        const auto node = node_families.find(counter);
        if (node == node_families.end() || !owner.is_port)
            return;
        if (node->second.in_words)
            node->second.family->add(owner.labels, 4 * static_cast<double>(value));
        else
            node->second.family->add(owner.labels, value);
    });
}

const Labels& CounterMetrics::named(const Owner& owner, std::string_view counter)
{
    scratch_ = owner.labels;
    scratch_.add("name", counter);
    return scratch_;
}

} // namespace rdmad::client
