#include "tracker/reads.hpp"

namespace rdmad {
namespace {

void read_port(kernel::DeviceReader& reader, JobSignals& signals, PortReading& reading)
{
    if (includes(reading.asked, Parts::status))
        reading.query = reader.query_port(reading.number);
    if (includes(reading.asked, Parts::gids))
        reading.gids = reader.gids(reading.number);
    if (includes(reading.asked, Parts::mtu))
        reading.mtu = reader.mtu(reading.number);
    if (includes(reading.asked, Parts::pkeys))
        reading.pkeys = reader.pkeys(reading.number, [&] { signals.beat(); });
}

} // namespace

DeviceReading read_device(kernel::DeviceReader& reader, const std::string& name, const Exclusions& exclusions)
{
    DeviceReading reading{.placement = reader.locate()};
    if (!exclusions.cover(name, reading.placement)) {
        reading.description = reader.describe(reading.placement);
        reading.event_source = reader.event_source();
    }
    return reading;
}

std::vector<PortReading> read_ports(kernel::DeviceReader& reader, JobSignals& signals,
                                    const PortRequests& requests)
{
    std::vector<PortReading> readings;
    for (const auto& [number, parts] : requests) {
        PortReading& reading = readings.emplace_back(PortReading{.number = number, .asked = parts});
        try {
            read_port(reader, signals, reading);
        } catch (const std::system_error& error) {
            reading.error = error.code().message();
        }
        signals.beat();
        if (signals.interrupted)
            break;
    }
    return readings;
}

std::vector<std::pair<Scope, CounterReading>> read_counters(kernel::DeviceReader& reader, JobSignals& signals,
                                                            const std::set<Scope>& scopes)
{
    std::vector<std::pair<Scope, CounterReading>> readings;
    const kernel::DeviceReader::Progress beat = [&] { signals.beat(); };
    for (const Scope scope : scopes) {
        readings.emplace_back(scope, reader.counters(scope, beat));
        signals.beat();
        if (signals.interrupted)
            break;
    }
    return readings;
}

} // namespace rdmad
