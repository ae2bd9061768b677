#pragma once

#include <optional>
#include <string>
#include <variant>

namespace rdmad {

struct Options {
    bool session_bus = false;
    std::optional<std::string> config;
    std::optional<std::string> sysfs_root;
    bool check_config = false;
};

// Gives an exit status instead if it has printed help, the version or a mistake.
std::variant<Options, int> parse_options(int argc, char** argv);

} // namespace rdmad
