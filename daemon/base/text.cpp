#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include <fmt/core.h>

namespace rdmad {
namespace {

// sd-bus refuses surrogates and noncharacters; controls and direction overrides rewrite a terminal.
bool is_printable(char32_t c)
{
    const bool control = c < 0x20 || (c >= 0x7f && c <= 0x9f);
    const bool layout = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    const bool surrogate = c >= 0xd800 && c <= 0xdfff;
    const bool noncharacter = (c >= 0xfdd0 && c <= 0xfdef) || (c & 0xfffe) == 0xfffe;
    return c <= 0x10ffff && !control && !layout && !surrogate && !noncharacter;
}

// The length of the printable character that starts `bytes`, or 0.
size_t printable_length(std::string_view bytes)
{
    const auto lead = static_cast<unsigned char>(bytes[0]);
    const auto length = static_cast<size_t>(std::countl_one(lead));
    if (length == 0)
        return is_printable(lead) && !bytes.starts_with("\\x") ? 1 : 0;
    if (length == 1 || length > 4 || length > bytes.size())
        return 0;

    char32_t c = lead & (0x7fU >> length);
    for (const char next : bytes.substr(1, length - 1)) {
        if ((next & 0xc0) != 0x80)
            return 0;
        c = c << 6 | (next & 0x3f);
    }
    constexpr std::array<char32_t, 5> smallest{0, 0, 0x80, 0x800, 0x10000};
    return c >= smallest.at(length) && is_printable(c) ? length : 0;
}

} // namespace

std::string printable(std::string_view bytes)
{
    std::string text;
    while (!bytes.empty()) {
        const size_t length = printable_length(bytes);
        if (length > 0)
            text += bytes.substr(0, length);
        else
            text += fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes[0]));
        bytes.remove_prefix(std::max<size_t>(length, 1));
    }
    return text;
}

std::string_view trim(std::string_view text)
{
    constexpr std::string_view space = " \t\r\n";
    const size_t first = text.find_first_not_of(space);
    if (first == std::string_view::npos)
        return {};
    return text.substr(first, text.find_last_not_of(space) - first + 1);
}

std::string to_lower(std::string_view text)
{
    std::string lower{text};
    for (char& c : lower)
        c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return lower;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators)
{
    std::vector<std::string_view> parts;
    while (!text.empty()) {
        const size_t length = std::min(text.find_first_of(separators), text.size());
        if (length > 0)
            parts.push_back(text.substr(0, length));
        text.remove_prefix(std::min(length + 1, text.size()));
    }
    return parts;
}

std::optional<double> parse_decimal(std::string_view text)
{
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value))
        return std::nullopt;
    return value;
}

} // namespace rdmad
