#pragma once

#include "exporter/counter_metrics.hpp"
#include "proxy/mirror.hpp"

namespace rdmad::client {

// Makes the page of metrics, with one call to the daemon.
class Scraper {
public:
    struct Listener {
        std::function<void(std::string_view page)> done;
        std::function<void(const BusError&)> failed;
    };

    // The bus must be attached.
    Scraper(Bus& bus, NodeMetrics node_metrics, Listener listener);

    // Joins the scrape that is under way, if there is one.
    void start();

private:
    void on_counters(Message& reply);

    Bus& bus_;
    NodeMetrics node_metrics_;
    Listener listener_;
    CounterMetrics counters_;
    // Starts with the inventory's metrics, which stay while the inventory does.
    std::string page_;
    std::optional<size_t> inventory_length_;
    BusError absence_{"rdmad has not answered yet"};
    Mirror mirror_;
    Slot reading_;
};

} // namespace rdmad::client
