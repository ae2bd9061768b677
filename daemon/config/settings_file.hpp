#pragma once

#include "config/settings.hpp"

#include <filesystem>

namespace rdmad {

// Both throw a SettingsError that names the file, the line and the key.
void parse_settings(Settings& settings, std::string_view text, const std::string& file_name);
// Reads `file`, then FILE.d/*.conf in the order of their names.
Settings load_settings(const std::filesystem::path& file, bool must_exist);

} // namespace rdmad
