#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>

#include <nlohmann/json.hpp>

inline std::string_view as_text(const uint8_t* data, size_t size)
{
    return {reinterpret_cast<const char*>(data), size};
}

inline void require(bool holds)
{
    if (!holds)
        std::abort();
}

// No control characters, and UTF-8 in the eyes of an independent decoder, which throws otherwise.
inline void require_clean(const std::string& text)
{
    require(std::ranges::none_of(text, [](unsigned char c) { return c < 0x20 || c == 0x7f; }));
    require(!nlohmann::json(text).dump().empty());
}
