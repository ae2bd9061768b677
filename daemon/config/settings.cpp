#include "config/settings.hpp"

#include "base/text.hpp"
#include "base/units.hpp"

#include <cmath>
#include <functional>

#include <fmt/format.h>
#include <fnmatch.h>

namespace rdmad {
namespace {

constexpr size_t max_list_length = 4096;

using Parser = std::function<void(std::string_view)>;

struct Key {
    std::string_view section;
    std::string_view name;
    Parser parse;
};

[[noreturn]] void reject(std::string_view value, std::string_view wanted)
{
    throw SettingsError{fmt::format("\"{}\" is not {}", printable(value), wanted)};
}

size_t choose(std::string_view value, std::initializer_list<std::string_view> choices)
{
    const auto* found = std::ranges::find(choices, to_lower(value));
    if (found == choices.end())
        reject(value, fmt::format("one of {}", fmt::join(choices, ", ")));
    return static_cast<size_t>(found - choices.begin());
}

Parser boolean(bool& target)
{
    return [&target](auto value) {
        target = choose(value, {"yes", "no", "true", "false", "on", "off", "1", "0"}) % 2 == 0;
    };
}

Duration to_duration(std::string_view value, Duration minimum)
{
    const auto span = parse_duration(value);
    if (!span)
        reject(value, "a time span of up to a year, such as 500ms, 2s, 5min or 1h");
    if (*span < minimum)
        reject(value, fmt::format("at least {}", format_duration(minimum)));
    return *span;
}

Parser duration(Duration& target, Duration minimum)
{
    return [&target, minimum](auto value) { target = to_duration(value, minimum); };
}

Parser interval(Duration& target)
{
    return [&target](auto value) {
        const std::string word = to_lower(value);
        const bool off = word == "off" || word == "no" || word == "false" || word == "infinity" ||
                         parse_duration(value) == 0us;
        target = off ? 0us : to_duration(value, 10ms);
    };
}

uint32_t to_number(std::string_view value, uint32_t minimum, uint32_t maximum)
{
    const auto number = parse_number<uint32_t>(value);
    if (!number || *number < minimum || *number > maximum)
        reject(value, fmt::format("a whole number from {} to {}", minimum, maximum));
    return *number;
}

Parser number(uint32_t& target, uint32_t minimum, uint32_t maximum)
{
    return [&target, minimum, maximum](auto value) { target = to_number(value, minimum, maximum); };
}

// As in systemd, each assignment adds to the list and an empty one clears it.
Parser list(std::vector<std::string>& target)
{
    return [&target](std::string_view value) {
        if (value.empty())
            target.clear();
        for (std::string_view item : split(value, " \t,")) {
            if (item.size() > 2 && item.front() == item.back() &&
                (item.front() == '"' || item.front() == '\''))
                item = item.substr(1, item.size() - 2);
            if (item.find_first_of("\"';") != std::string_view::npos || printable(item) != item)
                reject(item, "a plain name; separate names with spaces, and match odd characters with ?");
            target.emplace_back(item);
        }
        if (target.size() > max_list_length)
            throw SettingsError{fmt::format("more than {} entries", max_list_length)};
    };
}

void parse_receive_buffer(int& target, std::string_view value)
{
    const auto size = parse_size(value);
    if (!size || *size == 0 || *size > 512 << 20)
        reject(value, "a size of up to 512M, such as 256K");
    target = static_cast<int>(*size);
}

void parse_rate(std::optional<uint32_t>& target, std::string_view value)
{
    const auto gbps = parse_decimal(value);
    if (!value.empty() && (!gbps || *gbps <= 0 || *gbps > 1e6))
        reject(value, "a number of Gb/s, such as 2.5 or 400");
    target = gbps ? std::optional{static_cast<uint32_t>(std::lround(*gbps * 1000))} : std::nullopt;
}

void parse_error_limit(std::map<std::string, ErrorLimit>& limits, std::string_view value)
{
    if (value.empty())
        return limits.clear();
    const size_t space = std::min(value.find_first_of(" \t"), value.size());
    const std::string counter = printable(value.substr(0, space));
    const std::string_view limit = trim(value.substr(space));
    if (to_lower(limit) == "off") {
        limits.erase(counter);
        return;
    }
    const auto parts = split(limit, "/");
    const auto count = parts.size() == 2 ? parse_number<uint64_t>(trim(parts[0])) : std::nullopt;
    if (!count || limits.size() >= max_list_length)
        reject(value, "a counter and a limit, such as \"symbol_error 120/1h\" or \"symbol_error off\"");
    // People write 10/s for 10/1s.
    const std::string_view window = trim(parts[1]);
    const bool bare_unit = !window.empty() && std::isalpha(static_cast<unsigned char>(window[0])) != 0;
    limits[counter] = {*count, to_duration((bare_unit ? "1" : "") + std::string{window}, 1ms)};
}

std::vector<Key> keys_of(Settings& s)
{
    HealthPolicy& health = s.health;
    return {
        {"Daemon", "KernelEvents",
         [&](auto value) {
             s.kernel_events = static_cast<KernelEvents>(choose(value, {"auto", "require", "off"}));
         }},
        {"Daemon", "PollInterval", interval(s.poll_interval)},
        {"Daemon", "ResyncInterval", interval(s.resync_interval)},
        {"Daemon", "StaleAfter", duration(s.stale_after, 100ms)},
        {"Daemon", "ReceiveBuffer", [&](auto value) { parse_receive_buffer(s.receive_buffer, value); }},
        {"Daemon", "HistorySize", number(s.history_size, 1, 1000000)},
        {"Daemon", "LogLevel",
         [&](auto value) {
             choose(value, {"debug", "info", "warning", "err", "error"});
             s.log_level = to_lower(value);
         }},
        {"Devices", "ExcludeNames", list(s.exclusions.names)},
        {"Devices", "ExcludeDrivers", list(s.exclusions.drivers)},
        {"Devices", "ExcludePciAddresses", list(s.exclusions.pci_addresses)},
        {"Ports", "Expected", list(s.expected_ports)},
        {"Ports", "ExpectedRateGbps", [&](auto value) { parse_rate(health.expected_mbps, value); }},
        {"Ports", "ExpectedWidthLanes",
         [&](auto value) {
             health.expected_lanes = value.empty() ? std::nullopt : std::optional{to_number(value, 1, 12)};
         }},
        {"Ports", "LinkLocalIsReady", boolean(s.link_local_is_ready)},
        {"Counters", "Interval", interval(s.counter_interval)},
        {"Counters", "UnusedInterval", interval(s.unused_counter_interval)},
        {"Counters", "MinimumAge", duration(s.minimum_counter_age, 1ms)},
        {"Counters", "EnableOptional", list(s.optional_counters)},
        {"Health", "WarningHold", duration(health.warning_hold, 1ms)},
        {"Health", "InitTimeout", duration(health.init_timeout, 0us)},
        {"Health", "SettleTime", duration(health.settle_time, 0us)},
        {"Health", "FlapCount", number(health.flap_count, 1, 1000)},
        {"Health", "FlapWindow", duration(health.flap_window, 1ms)},
        {"Health", "CheckPcie", boolean(health.check_pcie)},
        {"Health", "ErrorLimit", [&](auto value) { parse_error_limit(health.error_limits, value); }},
    };
}

bool matches_any(const std::vector<std::string>& patterns, const std::string& text, int flags = 0)
{
    return !text.empty() && std::ranges::any_of(patterns, [&](const std::string& pattern) {
        return fnmatch(pattern.c_str(), text.c_str(), flags) == 0;
    });
}

} // namespace

bool Exclusions::cover(const std::string& name, const Placement& placement) const
{
    // lspci leaves out domain 0000.
    const std::string& address = placement.pci_address;
    return matches_any(names, name) || matches_any(drivers, placement.driver) ||
           matches_any(pci_addresses, address, FNM_CASEFOLD) ||
           (address.starts_with("0000:") && matches_any(pci_addresses, address.substr(5), FNM_CASEFOLD));
}

void apply_setting(Settings& settings, std::string_view section, std::string_view key, std::string_view value)
{
    const auto keys = keys_of(settings);
    const auto found =
        std::ranges::find(keys, to_lower(key), [](const Key& each) { return to_lower(each.name); });
    if (found == keys.end())
        throw SettingsError{"unknown setting"};
    if (to_lower(found->section) != to_lower(section))
        throw SettingsError{fmt::format("belongs in the section [{}]", found->section)};
    found->parse(value);
    settings.health.expect_of_every_port = settings.expected_ports.empty();
}

} // namespace rdmad
