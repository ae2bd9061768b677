#pragma once

#include "model/device.hpp"
#include "model/health_policy.hpp"

#include <stdexcept>

namespace rdmad {

// Shell patterns.
struct Exclusions {
    std::vector<std::string> names;
    std::vector<std::string> drivers;
    std::vector<std::string> pci_addresses;

    bool operator==(const Exclusions&) const = default;
    bool cover(const std::string& name, const Placement& placement) const;
};

enum class KernelEvents : uint8_t { automatic, require, off };

// An interval of zero is off.
struct Settings {
    KernelEvents kernel_events = KernelEvents::automatic;
    Duration poll_interval = 1s;
    Duration resync_interval = 1min;
    Duration stale_after = 5s;
    int receive_buffer = 8 << 20;
    uint32_t history_size = 10000;
    std::string log_level = "info";

    Exclusions exclusions;

    std::vector<std::string> expected_ports;
    bool link_local_is_ready = false;

    Duration counter_interval = 10s;
    Duration unused_counter_interval = 5min;
    Duration minimum_counter_age = 100ms;
    std::vector<std::string> optional_counters;

    HealthPolicy health;

    bool operator==(const Settings&) const = default;
};

struct SettingsError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// Throws a SettingsError that says what is wrong, but not where.
void apply_setting(Settings& settings, std::string_view section, std::string_view key,
                   std::string_view value);

} // namespace rdmad
