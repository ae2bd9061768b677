#include "rdmactl/counter_changes.hpp"

#include <algorithm>

namespace rdmad::client {
namespace {

constexpr uint64_t range_of_32_bits = uint64_t{1} << 32;

// Standard counters stick at their maximum, so only a driver's can wrap. Two samples show no pace to go
// by, so a fall counts as a wrap only from near the top to near the bottom.
bool is_wrap(const CounterFacts& facts, uint64_t before, uint64_t after)
{
    return facts.set == "driver" && facts.bits.value_or(32) == 32 && before < range_of_32_bits &&
           range_of_32_bits - before + after < range_of_32_bits / 4;
}

CounterChange change_of(const CounterValue& counter, uint64_t before, uint64_t after)
{
    CounterChange change{.facts = counter.facts, .saturated = counter.saturated};
    uint64_t difference = after - before;
    if (counter.facts.kind == "gauge") {
        change.change = static_cast<int64_t>(difference);
        return change;
    }
    if (after < before) {
        change.reset = !is_wrap(counter.facts, before, after);
        difference = change.reset ? after : difference + range_of_32_bits;
    }
    change.change = static_cast<int64_t>(std::min<uint64_t>(difference, INT64_MAX));
    return change;
}

} // namespace

CounterCatalog::CounterCatalog(const std::vector<CounterFacts>& described)
{
    for (const CounterFacts& facts : described)
        facts_[{facts.set, facts.name}] = facts;
}

CounterFacts CounterCatalog::find(const std::string& set, const std::string& name) const
{
    const auto found = facts_.find({set, name});
    return found != facts_.end() ? found->second : CounterFacts{set, name, "counter"};
}

std::vector<CounterValue> counter_values(const Sample& sample, const CounterCatalog& catalog)
{
    std::vector<CounterValue> values{{{"traffic", "tx_bytes", "counter", "bytes"}, sample.tx_bytes},
                                     {{"traffic", "rx_bytes", "counter", "bytes"}, sample.rx_bytes},
                                     {{"traffic", "tx_packets", "counter", "packets"}, sample.tx_packets},
                                     {{"traffic", "rx_packets", "counter", "packets"}, sample.rx_packets}};
    const auto add_set = [&](const std::string& set, const CounterValues& counters) {
        for (const auto& [name, value] : counters)
            values.push_back(
                {catalog.find(set, name), value, std::ranges::count(sample.saturated, name) > 0});
    };
    add_set("standard", sample.standard);
    add_set("legacy", sample.legacy);
    add_set("driver", sample.driver);
    return values;
}

std::vector<CounterChange> counter_changes(const Sample& before, const Sample& after,
                                           const CounterCatalog& catalog)
{
    if (!before.time_usec || !after.time_usec || *after.time_usec <= *before.time_usec)
        return {};
    const double seconds = static_cast<double>(*after.time_usec - *before.time_usec) / 1e6;

    std::map<std::pair<std::string, std::string>, std::optional<uint64_t>> earlier;
    for (const CounterValue& counter : counter_values(before, catalog))
        earlier[{counter.facts.set, counter.facts.name}] = counter.value;

    std::vector<CounterChange> changes;
    for (const CounterValue& counter : counter_values(after, catalog)) {
        const auto start = earlier[{counter.facts.set, counter.facts.name}];
        if (!start || !counter.value || *start == *counter.value)
            continue;
        CounterChange change = change_of(counter, *start, *counter.value);
        if (!change.reset && !change.saturated && change.facts.kind != "gauge")
            change.per_second = static_cast<double>(change.change) / seconds;
        changes.push_back(std::move(change));
    }
    return changes;
}

} // namespace rdmad::client
