#pragma once

#include "exporter/exposition.hpp"
#include "exporter/node_names.hpp"
#include "proxy/inventory.hpp"

namespace rdmad::client {

Labels labels_of(const Device& device);
Labels labels_of(const PortView& port);

// The metrics that change only when the inventory does.
std::string inventory_metrics(const Inventory& inventory, NodeMetrics node_metrics);

} // namespace rdmad::client
