#pragma once

#include "base/time.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace rdmad {

// "500ms", "2 s", "1.5min", "1h", "2d"; a bare number is seconds. At most a year.
std::optional<Duration> parse_duration(std::string_view text);
// In the largest unit that holds it whole, as parse_duration() reads it.
std::string format_duration(Duration span);
// "4096", "64K", "8 MiB"; K is 1024.
std::optional<uint64_t> parse_size(std::string_view text);

} // namespace rdmad
