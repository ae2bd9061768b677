#pragma once

// The kernel gives a counter a name and a number, and nothing else. This is what the names mean.

#include "model/types.hpp"

#include <array>
#include <vector>

namespace rdmad {

enum class CounterSet : uint8_t { standard, legacy, driver };
enum class CounterKind : uint8_t { counter, gauge, error };
enum class CounterUnit : uint8_t { events, packets, bytes, words, ticks, objects };
enum class Traffic : uint8_t { tx_bytes, rx_bytes, tx_packets, rx_packets };

const char* name_of(CounterSet value);
const char* name_of(CounterKind value);
const char* name_of(CounterUnit value);

template <typename T>
using PerTraffic = std::array<T, 4>;

struct CounterName {
    CounterSet set = CounterSet::standard;
    std::string name;

    bool operator==(const CounterName&) const = default;
};

struct CounterInfo : CounterName {
    CounterKind kind = CounterKind::counter;
    CounterUnit unit = CounterUnit::events;
    // 0 if unknown. Standard traffic counters of unknown width have 32 or 64 bits.
    uint8_t bits = 0;
    std::optional<Traffic> traffic;

    // Standard counters stick at their maximum; the drivers' own wrap.
    bool saturates() const { return set == CounterSet::standard; }
};

CounterInfo describe_counter(CounterName name, std::string_view driver);

// The counters of one port, in the order of their values.
struct CounterLayout {
    CounterLayout(const std::vector<CounterName>& names, std::string_view driver);

    std::vector<CounterInfo> counters;
    // The positions whose sum is each kind of traffic.
    PerTraffic<std::vector<size_t>> traffic;
};

} // namespace rdmad
