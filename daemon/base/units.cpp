#include "base/units.hpp"

#include "base/text.hpp"

#include <cmath>

#include <CLI/Error.hpp>
#include <CLI/Validators.hpp>
#include <fmt/core.h>

namespace rdmad {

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
    std::string number{text};
    if (!to_seconds(number).empty())
        return std::nullopt;
    const auto seconds = parse_decimal(number);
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
    std::string number{text};
    if (text.starts_with('-') || !CLI::AsSizeValue{false}(number).empty())
        return std::nullopt;
    return parse_number<uint64_t>(number);
}

} // namespace rdmad
