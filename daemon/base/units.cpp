#include "base/units.hpp"

#include "base/text.hpp"

#include <cmath>

#include <CLI/Error.hpp>
#include <CLI/Validators.hpp>
#include <fmt/core.h>

namespace rdmad {

namespace {

// Gives the bare number in the base unit, or nothing.
std::string convert(const CLI::Validator& units, std::string_view text)
{
    try {
        std::string number{text};
        return units(number).empty() ? number : "";
    } catch (const CLI::ValidationError&) {
        return "";
    }
}

} // namespace

std::optional<Duration> parse_duration(std::string_view text)
{
    constexpr double day = 86400;
    const CLI::AsNumberWithUnit to_seconds{std::map<std::string, double>{{"us", 1e-6},
                                                                         {"usec", 1e-6},
                                                                         {"ms", 1e-3},
                                                                         {"msec", 1e-3},
                                                                         {"s", 1},
                                                                         {"sec", 1},
                                                                         {"second", 1},
                                                                         {"seconds", 1},
                                                                         {"m", 60},
                                                                         {"min", 60},
                                                                         {"minute", 60},
                                                                         {"minutes", 60},
                                                                         {"h", 3600},
                                                                         {"hr", 3600},
                                                                         {"hour", 3600},
                                                                         {"hours", 3600},
                                                                         {"d", day},
                                                                         {"day", day},
                                                                         {"days", day}}};
    const auto seconds = parse_decimal(convert(to_seconds, text));
    if (!seconds || *seconds < 0 || *seconds > 366 * day)
        return std::nullopt;
    return Duration{std::llround(*seconds * 1e6)};
}

std::string format_duration(Duration span)
{
    for (const auto& [unit, name] : std::initializer_list<std::pair<Duration, std::string_view>>{
             {1h, "h"}, {1min, "min"}, {1s, "s"}, {1ms, "ms"}})
        if (span >= unit && span % unit == 0us)
            return fmt::format("{}{}", span / unit, name);
    return span == 0us ? "0" : fmt::format("{}us", span.count());
}

std::optional<uint64_t> parse_size(std::string_view text)
{
    return text.starts_with('-') ? std::nullopt
                                 : parse_number<uint64_t>(convert(CLI::AsSizeValue{false}, text));
}

} // namespace rdmad
