#pragma once

// Reads the directory of one RDMA device. What is needed and cannot be read is a std::system_error.

#include "kernel/directory.hpp"
#include "model/device.hpp"

#include <functional>

namespace rdmad::kernel {

std::string port_path(PortNumber port, std::string_view file);
std::optional<uint32_t> read_number(const Directory& directory, const std::string& path);

Placement read_placement(const Directory& device);
// Adds what only sysfs knows to `identity`, whose placement must be set.
void read_board(const Directory& device, Identity& identity);
// What nldev would have told.
Identity read_node(const Directory& device);
std::vector<PortNumber> list_ports(const Directory& device);

LinkLayer read_link_layer(const Directory& device, PortNumber port);
std::optional<Rate> read_rate(const Directory& device, PortNumber port);
PortStatus read_port_status(const Directory& device, PortNumber port);
// Each slot is a query of the driver, so it gives up at the first that fails.
std::optional<std::vector<uint16_t>> read_pkeys(const Directory& device, PortNumber port,
                                                const std::function<void()>& on_progress);
// Netdevs have only their raw names.
GidTable read_gids(const Directory& device, PortNumber port, LinkLayer link_layer);
std::optional<std::string> read_gid_netdev(const Directory& device, PortNumber port, uint32_t index);

} // namespace rdmad::kernel
