#include "exporter/scraper.hpp"

#include "exporter/inventory_metrics.hpp"
#include "proxy/calls.hpp"

namespace rdmad::client {

Scraper::Scraper(Bus& bus, NodeMetrics node_metrics, Listener listener)
    : bus_(bus), node_metrics_(node_metrics), listener_(std::move(listener)), counters_(node_metrics),
      mirror_(bus, {.changed = [this] { inventory_length_.reset(); },
                    .lost = [this](const BusError& error) { absence_ = error; }})
{
}

void Scraper::start()
{
    if (reading_)
        return;
    // The daemon answers this one first.
    if (!mirror_.is_loaded())
        mirror_.load();
    reading_ = bus_.call_async(calls::read_counters(bus_, {}, 0us), [this](Message& reply) {
        reading_.reset();
        on_counters(reply);
    });
}

void Scraper::on_counters(Message& reply)
{
    if (reply.is_error() || !mirror_.is_loaded()) {
        listener_.failed(reply.is_error() ? reply.error() : absence_);
        return;
    }
    if (!inventory_length_) {
        page_ = inventory_metrics(mirror_.inventory(), node_metrics_);
        inventory_length_ = page_.size();
        counters_.set_inventory(mirror_.inventory());
    }
    page_.resize(*inventory_length_);
    counters_.append_to(page_, reply);
    listener_.done(page_);
}

} // namespace rdmad::client
