#include "rdmactl/top_model.hpp"

#include <algorithm>
#include <array>

namespace rdmad::client {
namespace {

constexpr size_t max_trend_length = 120;
constexpr size_t max_events = 50;

std::optional<double> sum(std::optional<double> a, std::optional<double> b)
{
    return a && b ? std::optional{*a + *b} : std::nullopt;
}

std::optional<double> byte_rate(const Sample& sample)
{
    return sum(sample.tx_byte_rate, sample.rx_byte_rate);
}

std::optional<double> packet_rate(const Sample& sample)
{
    return sum(sample.tx_packet_rate, sample.rx_packet_rate);
}

// Higher comes first.
std::pair<double, double> rank(const TopRow& row, TopOrder order)
{
    constexpr auto best_first =
        std::to_array<std::string_view>({"unused", "ok", "unknown", "warning", "critical"});
    const PortActivity& activity = *row.activity;
    switch (order) {
    case TopOrder::traffic:
        return {byte_rate(activity.sample).value_or(0), packet_rate(activity.sample).value_or(0)};
    case TopOrder::errors: return {activity.errors_rising, activity.error_total()};
    case TopOrder::health:
        return {std::ranges::find(best_first, row.view.port->health) - best_first.begin(), 0};
    default: return {};
    }
}

} // namespace

uint64_t PortActivity::error_total() const
{
    uint64_t total = 0;
    for (const auto& [name, count] : errors)
        total += count;
    return total;
}

std::optional<double> TopRow::utilisation() const
{
    const Sample& sample = activity->sample;
    const double link_bits = view.port->rate_mbps.value_or(0) * 1e6;
    if (!sample.tx_byte_rate || !sample.rx_byte_rate || link_bits == 0)
        return std::nullopt;
    return 8 * std::max(*sample.tx_byte_rate, *sample.rx_byte_rate) / link_bits;
}

std::vector<ObjectPath> TopModel::add(Samples samples, const Inventory& inventory)
{
    const auto is_gone = [&](const auto& entry) { return !inventory.ports.contains(entry.first); };
    std::erase_if(samples, is_gone);
    std::erase_if(activities_, is_gone);
    std::erase_if(catalogs_, is_gone);
    std::erase_if(counted_, is_gone);

    std::vector<ObjectPath> undescribed;
    for (auto& [path, sample] : samples) {
        // The rates of an old sample say nothing about now.
        if (sample.stale)
            sample.tx_byte_rate = sample.rx_byte_rate = sample.tx_packet_rate = sample.rx_packet_rate = {};
        PortActivity& activity = activities_[path];
        activity.trend.push_back(sample.tx_bytes ? byte_rate(sample) : packet_rate(sample));
        if (activity.trend.size() > max_trend_length)
            activity.trend.pop_front();
        if (!count_errors(path, activity, sample))
            undescribed.push_back(path);
        activity.sample = std::move(sample);
    }
    return undescribed;
}

bool TopModel::count_errors(const ObjectPath& port, PortActivity& activity, const Sample& sample)
{
    activity.errors_rising = false;
    Sample& counted = counted_.try_emplace(port, sample).first->second;
    if (counted.standard == sample.standard && counted.driver == sample.driver)
        return true;
    const auto catalog = catalogs_.find(port);
    if (catalog == catalogs_.end())
        return false;
    for (const CounterChange& change : counter_changes(counted, sample, catalog->second))
        if (change.facts.kind == "error" && change.change > 0) {
            activity.errors[change.facts.name] += static_cast<uint64_t>(change.change);
            activity.errors_rising = true;
        }
    counted = sample;
    return true;
}

void TopModel::add_event(const Event& event)
{
    events_.push_front(event);
    if (events_.size() > max_events)
        events_.pop_back();
}

std::vector<TopRow> TopModel::rows(const Inventory& inventory, TopOrder order) const
{
    std::vector<TopRow> sorted;
    for (const PortView& view : inventory.sorted_ports()) {
        const auto found = activities_.find(*view.path);
        sorted.push_back({view, found != activities_.end() ? &found->second : &idle_});
    }
    std::ranges::stable_sort(sorted, std::greater{}, [order](const TopRow& row) { return rank(row, order); });
    return sorted;
}

} // namespace rdmad::client
