#pragma once

// The jobs that run on workers.

#include "tracker/device_jobs.hpp"

namespace rdmad {

// Which parts of a port to read.
enum class Parts : uint8_t { none = 0, status = 1, gids = 2, mtu = 4, pkeys = 8, all = 15 };

constexpr Parts operator|(Parts a, Parts b)
{
    return static_cast<Parts>(raw(a) | raw(b));
}

constexpr Parts& operator|=(Parts& a, Parts b)
{
    return a = a | b;
}

constexpr bool includes(Parts whole, Parts part)
{
    return (raw(whole) & raw(part)) == raw(part);
}

using PortRequests = std::map<PortNumber, Parts>;

struct DeviceReading {
    Placement placement;
    // Absent for a device that is excluded.
    std::optional<kernel::Description> description;
    // Weak, so that the loop is never the one to close it.
    std::weak_ptr<kernel::VerbsContext> event_source;
};

struct PortReading {
    PortNumber number{};
    Parts asked = Parts::none;
    std::optional<kernel::PortQuery> query;
    std::optional<GidTable> gids;
    std::optional<uint32_t> mtu;
    std::optional<std::vector<uint16_t>> pkeys;
    // Why the rest is missing.
    std::string error;
};

DeviceReading read_device(kernel::DeviceReader& reader, const std::string& name,
                          const Exclusions& exclusions);

// If interrupted, these give fewer results than were asked for, but at least one.
std::vector<PortReading> read_ports(kernel::DeviceReader& reader, JobSignals& signals,
                                    const PortRequests& requests);
std::vector<std::pair<Scope, CounterReading>> read_counters(kernel::DeviceReader& reader, JobSignals& signals,
                                                            const std::set<Scope>& scopes);

} // namespace rdmad
