#include "bus/counters_object.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

namespace rdmad::bus {
namespace {

constexpr size_t max_optional_changes = 256;

constexpr std::array sets{std::pair{CounterSet::standard, "Standard"},
                          std::pair{CounterSet::legacy, "Legacy"}, std::pair{CounterSet::driver, "Driver"}};
constexpr PerTraffic<const char*> totals{"TxBytes", "RxBytes", "TxPackets", "RxPackets"};
constexpr PerTraffic<const char*> rates{"TxBytesPerSecond", "RxBytesPerSecond", "TxPacketsPerSecond",
                                        "RxPacketsPerSecond"};

void write_set(sdbus::Message& message, const CounterSample& sample, CounterSet set)
{
    message.openContainer("{st}");
    sample.for_each(set, [&](const std::string& name, uint64_t value) {
        message.openDictEntry("st");
        message << name << value;
        message.closeDictEntry();
    });
    message.closeContainer();
}

Record describe(const CounterInfo& info, const CounterSample& sample)
{
    Record facts{{"kind", std::string{name_of(info.kind)}}, {"unit", std::string{name_of(info.unit)}}};
    if (info.bits != 0)
        facts.emplace_back("bits", uint32_t{info.bits});
    if (const auto state = sample.optional.find(info.name); state != sample.optional.end())
        facts.emplace_back("enabled", state->second);
    return facts;
}

void write_qp_counters(sdbus::Message& message, const QpCounters& state)
{
    std::vector<std::string> criteria;
    if (state.grouping.by_type)
        criteria.emplace_back("type");
    if (state.grouping.by_pid)
        criteria.emplace_back("pid");

    std::vector<Dictionary> qp_sets;
    for (const QpCounterSet& set : state.sets) {
        Record record{{"id", set.id}, {"mode", set.mode}, {"counters", set.counters}};
        if (set.pid)
            record.emplace_back("pid", *set.pid);
        if (!set.qp_type.empty())
            record.emplace_back("qp_type", set.qp_type);
        qp_sets.emplace_back(to_dictionary(record)).emplace("qps", sdbus::Variant{set.qps});
    }

    DictionaryWriter writer{message};
    writer.add({{"mode", state.mode}, {"criteria", criteria}});
    writer.add("sets", "aa{sv}", qp_sets);
    writer.finish();
}

} // namespace

void write_sample(sdbus::Message& message, const CounterSample& sample, bool stale)
{
    DictionaryWriter writer{message};
    for (const auto& [set, property] : sets) {
        bool any = false;
        sample.for_each(set, [&](const auto&, auto) { any = true; });
        if (any)
            writer.add_with(property, "a{st}",
                            [&, which = set](sdbus::Message& out) { write_set(out, sample, which); });
    }
    for (size_t kind = 0; kind < sample.traffic.size(); ++kind) {
        const TrafficSample& traffic = sample.traffic.at(kind);
        if (traffic.total)
            writer.add(totals.at(kind), "t", *traffic.total);
        if (traffic.per_second)
            writer.add(rates.at(kind), "d", *traffic.per_second);
    }
    if (!sample.saturated.empty())
        writer.add("Saturated", "as", sample.saturated);
    if (!sample.optional.empty())
        writer.add("Optional", "a{sb}", sample.optional);
    if (sample.lifespan)
        writer.add("LifespanUsec", "t", static_cast<uint64_t>(sample.lifespan->count()));
    if (sample.taken())
        writer.add("SampleTimeUsec", "t", to_usec(sample.time));
    if (stale)
        writer.add("Stale", "b", true);
    writer.finish();
}

CountersObject::CountersObject(Backend& backend, Address address, const CounterSamples& samples)
    : Exported(backend, path_of(address)), address_(address), samples_(samples)
{
    registerAdaptor();
}

double CountersObject::rate(Traffic kind) const
{
    return sample().traffic.at(raw(kind)).per_second.value_or(std::numeric_limits<double>::quiet_NaN());
}

uint64_t CountersObject::LifespanUsec()
{
    const auto& lifespan = sample().lifespan;
    return lifespan ? static_cast<uint64_t>(lifespan->count()) : UINT64_MAX;
}

Findings CountersObject::Describe()
{
    const CounterSample& latest = samples_.latest;
    if (!latest.taken())
        return {};
    std::vector<CounterInfo> counters = latest.layout->counters;
    for (const auto& [name, enabled] : latest.optional)
        if (const CounterName key{CounterSet::driver, name};
            std::find(counters.begin(), counters.end(), key) == counters.end())
            counters.push_back(describe_counter(key, ""));

    Findings rows;
    for (const CounterInfo& info : counters)
        rows.emplace_back(std::string{name_of(info.set)}, info.name, to_dictionary(describe(info, latest)));
    return rows;
}

void CountersObject::SetOptional(sdbus::Result<>&& /*result*/, std::map<std::string, bool> changes)
{
    check_count(changes.size(), max_optional_changes, "counters");
    for (const auto& [name, enable] : changes)
        check_length(name);
    authorize(actions::configure_counters,
              [address = address_, changes](Controller& controller, const Call& call) {
                  controller.set_optional_counters(address, changes, answer(call));
              });
}

void CountersObject::GetQpCounters(sdbus::Result<Dictionary>&& /*result*/)
{
    controller().read_qp_counters(address_, answer<QpCounters>(defer(), write_qp_counters));
}

void CountersObject::SetQpCounterMode(sdbus::Result<>&& /*result*/, std::vector<std::string> criteria)
{
    QpGrouping grouping;
    for (const std::string& criterion : criteria) {
        check_length(criterion);
        if (criterion != "type" && criterion != "pid")
            throw make_error(errors::invalid_args,
                             fmt::format("The criterion \"{}\" is not type or pid", printable(criterion)));
        (criterion == "type" ? grouping.by_type : grouping.by_pid) = true;
    }
    authorize(actions::configure_counters,
              [address = address_, grouping](Controller& controller, const Call& call) {
                  controller.set_qp_grouping(address, grouping, answer(call));
              });
}

void CountersObject::changed_from(const CounterSample& before)
{
    const CounterSample& after = sample();
    Changes changes;
    if (before.layout != after.layout || before.values != after.values)
        for (const auto& [set, property] : sets)
            changes.compare(property, before.counts(set), after.counts(set));
    for (size_t kind = 0; kind < after.traffic.size(); ++kind) {
        changes.compare(totals.at(kind), before.traffic.at(kind).total, after.traffic.at(kind).total);
        changes.compare(rates.at(kind), before.traffic.at(kind).per_second,
                        after.traffic.at(kind).per_second);
    }
    changes.compare("Saturated", before.saturated, after.saturated);
    changes.compare("Optional", before.optional, after.optional);
    changes.compare("LifespanUsec", before.lifespan, after.lifespan);
    if (!changes.empty())
        changes.compare("SampleTimeUsec", before.time, after.time);
    emit(changes);
}

} // namespace rdmad::bus
