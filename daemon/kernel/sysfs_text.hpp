#pragma once

// From the text of sysfs attributes to plain values. What does not parse is unknown.

#include "model/port.hpp"

namespace rdmad::kernel {

std::string_view last_component(std::string_view path);
// The value of KEY=VALUE in a uevent.
std::string_view field_of(std::string_view fields, char separator, std::string_view key);

// Decimal or 0x hexadecimal, up to a colon: "4: ACTIVE", "0x3a4".
std::optional<uint32_t> parse_leading_number(std::string_view text);
// "100 Gb/sec (4X EDR)"
std::optional<Rate> parse_rate(std::string_view text);
LinkLayer parse_link_layer(std::string_view text);
GidType parse_gid_type(std::string_view text, LinkLayer link_layer);
// "16.0 GT/s PCIe", in MT/s.
std::optional<uint32_t> parse_pcie_speed(std::string_view text);
// "00:1b:21:…"
std::vector<uint8_t> parse_hardware_address(std::string_view text);
bool is_pci_address(std::string_view text);

} // namespace rdmad::kernel
