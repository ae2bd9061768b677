#pragma once

#include "model/types.hpp"

#include <algorithm>
#include <map>
#include <variant>
#include <vector>

namespace rdmad {

using Counts = std::map<std::string, uint64_t>;
using Value = std::variant<bool, int32_t, uint32_t, uint64_t, std::string, std::vector<std::string>, Counts>;
// Keys are string literals.
using Record = std::vector<std::pair<std::string_view, Value>>;

// A health reason, a fault or a warning.
struct Finding {
    std::string_view code;
    HealthLevel severity = HealthLevel::warning;
    std::string text;
    std::string seen;
    std::string expected;
    std::string cause;
    Record extras;

    bool operator==(const Finding&) const = default;
};

struct Health {
    HealthLevel level = HealthLevel::unused;
    std::vector<Finding> reasons;

    bool operator==(const Health&) const = default;
};

} // namespace rdmad
