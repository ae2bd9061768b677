#pragma once

#include "base/time.hpp"

#include <cerrno>
#include <string>
#include <system_error>

namespace rdmad::probe {

// How long anything may take before the run is given up.
inline constexpr Duration patience = 30s;

// For calls that give -1 and set errno.
template <typename Result>
Result checked(Result result, const std::string& what)
{
    if (result < 0)
        throw std::system_error(errno, std::generic_category(), what);
    return result;
}

} // namespace rdmad::probe
