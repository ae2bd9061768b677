#pragma once

// What `rdmactl top` knows, apart from how it is drawn.

#include "proxy/inventory.hpp"
#include "rdmactl/counter_changes.hpp"
#include "rdmactl/verbs.hpp"

#include <deque>

namespace rdmad::client {

struct PortActivity {
    Sample sample;
    // Both directions together, oldest first: bytes a second, or packets where no bytes are counted.
    std::deque<std::optional<double>> trend;
    // The error counters that rose since top started.
    CounterValues errors;
    bool errors_rising = false;

    uint64_t error_total() const;
};

struct TopRow {
    PortView view;
    const PortActivity* activity;

    // The busier direction, as a share of the link's rate. A bond can exceed 1.
    std::optional<double> utilisation() const;
};

class TopModel {
public:
    // Gives the ports that need a catalog, which an idle port never does.
    std::vector<ObjectPath> add(Samples samples, const Inventory& inventory);
    void set_catalog(const ObjectPath& port, CounterCatalog catalog) { catalogs_[port] = std::move(catalog); }
    void add_event(const Event& event);

    std::vector<TopRow> rows(const Inventory& inventory, TopOrder order) const;
    // Newest first.
    const std::deque<Event>& events() const { return events_; }

private:
    // False if that takes a catalog which is not there yet.
    bool count_errors(const ObjectPath& port, PortActivity& activity, const Sample& sample);

    std::map<ObjectPath, PortActivity> activities_;
    std::map<ObjectPath, CounterCatalog> catalogs_;
    // Where errors were last counted from. It waits for the catalog, so that none is missed.
    Samples counted_;
    std::deque<Event> events_;
    PortActivity idle_;
};

} // namespace rdmad::client
