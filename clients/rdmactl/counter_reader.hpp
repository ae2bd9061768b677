#pragma once

#include "proxy/calls.hpp"
#include "rdmactl/counter_changes.hpp"

namespace rdmad::client {

// A port, or a device with counters of its own.
struct CounterOwner {
    const ObjectPath* path;
    const Device* device;
    const Port* port;

    std::string name() const;
};

// Reads the counters of what the names on the command line stand for.
class CounterReader {
public:
    CounterReader(Bus& bus, std::vector<std::string> names);

    Samples read(Duration max_age);
    // Waits out the daemon's floor on the age if need be. A device that does not answer stays stale.
    Samples read_after(Time moment);

    void follow_renames();

    // Both last until the next read.
    std::vector<CounterOwner> owners(const Samples& samples) const;
    const CounterCatalog& catalog(const ObjectPath& path) { return catalogs_[path]; }
    // Fetches the catalogs that are still missing, in one round trip.
    void describe(const std::vector<CounterOwner>& wanted);

private:
    void select_again();

    Bus& bus_;
    std::vector<std::string> names_;
    Inventory inventory_;
    Paths request_;
    std::map<ObjectPath, CounterCatalog> catalogs_;
};

} // namespace rdmad::client
