#pragma once

#include "exporter/exposition.hpp"
#include "exporter/node_names.hpp"
#include "proxy/inventory.hpp"

#include <span>
#include <unordered_map>

namespace rdmad::client {

// Writes a ReadCounters reply as metrics while reading it. This runs at every scrape, so it builds no tree,
// and works with labels and buffers that were made earlier.
class CounterMetrics {
public:
    explicit CounterMetrics(NodeMetrics node_metrics);

    void set_inventory(const Inventory& inventory);
    void append_to(std::string& text, Message& reply);

private:
    struct Owner {
        Labels labels;
        bool is_port;
    };
    struct NodeFamily {
        Family* family;
        bool in_words;
    };
    using NodeFamilies = std::unordered_map<std::string_view, NodeFamily>;

    NodeFamilies declare(std::span<const NodeCounter> counters, std::string_view directory);
    bool read_property(const Owner& owner, std::string_view name, Message& reply);
    void read_set(const Owner& owner, Message& reply, const NodeFamilies& node_families, Family* by_name);
    const Labels& named(const Owner& owner, std::string_view counter);

    Exposition page_;
    std::unordered_map<std::string_view, Family*> traffic_;
    Family& driver_;
    Family& saturated_;
    Family& age_;
    Family& stale_;
    Family* lifespan_ = nullptr;
    NodeFamilies node_standard_, node_legacy_, node_driver_;
    std::map<std::string, Owner, std::less<>> owners_;
    Labels scratch_;
};

} // namespace rdmad::client
