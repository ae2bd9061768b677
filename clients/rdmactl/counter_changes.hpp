#pragma once

// What happened to counters between two samples.

#include "proxy/records.hpp"

namespace rdmad::client {

// What the daemon says about the counters of one object.
class CounterCatalog {
public:
    explicit CounterCatalog(const std::vector<CounterFacts>& described = {});

    // A counter that has appeared since is a plain one.
    CounterFacts find(const std::string& set, const std::string& name) const;

private:
    std::map<std::pair<std::string, std::string>, CounterFacts> facts_;
};

struct CounterValue {
    CounterFacts facts;
    std::optional<uint64_t> value;
    bool saturated = false;
};

// The totals, known or not, as the set "traffic", and then every raw counter.
std::vector<CounterValue> counter_values(const Sample& sample, const CounterCatalog& catalog);

struct CounterChange {
    CounterFacts facts;
    // Negative only for a gauge. After a reset or at saturation, the true one may be larger.
    int64_t change = 0;
    std::optional<double> per_second;
    bool reset = false;
    bool saturated = false;

    static void fields(auto& self, auto&& field)
    {
        field("set", self.facts.set);
        field("name", self.facts.name);
        field("kind", self.facts.kind);
        field("unit", self.facts.unit);
        field("change", self.change);
        field("per_second", self.per_second);
        field("reset", self.reset);
        field("saturated", self.saturated);
    }
};

// Leaves out what stayed the same, and what is missing from either sample.
std::vector<CounterChange> counter_changes(const Sample& before, const Sample& after,
                                           const CounterCatalog& catalog);

} // namespace rdmad::client
