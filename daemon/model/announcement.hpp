#pragma once

#include "model/types.hpp"

namespace rdmad {

// Something that the kernel said about a device, through nldev or a uevent.
struct Announcement {
    // Numbered as nldev numbers them.
    enum class Kind : uint8_t { added, removed, attached, detached, renamed, netdev_renamed, unknown };

    Kind kind = Kind::unknown;
    // Uevents carry no index.
    std::optional<DeviceIndex> index;
    std::string name;
    std::string old_name;
    Scope port;
    std::optional<Netdev> netdev;
    uint32_t number = 0;

    bool operator==(const Announcement&) const = default;
};

} // namespace rdmad
