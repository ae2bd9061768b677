#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rdmad {

// Makes any bytes safe for the bus, a terminal and a log: whatever is not printable UTF-8 becomes \xNN.
// Different inputs stay different, so a name remains a key. Apply it once, on entry.
std::string printable(std::string_view bytes);

std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);
// Leaves out empty parts.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

// The whole text must be the number.
template <typename Number>
std::optional<Number> parse_number(std::string_view text, int base = 10)
{
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    if (error != std::errc{} || end != text.data() + text.size())
        return std::nullopt;
    return value;
}

// A finite decimal number, such as 2.5.
std::optional<double> parse_decimal(std::string_view text);

} // namespace rdmad
