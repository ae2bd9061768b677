#pragma once

#include "model/announcement.hpp"

namespace rdmad::kernel {

struct Uevent {
    // An RDMA device came, went or was renamed.
    std::optional<Announcement> announcement;
    // The RDMA core, or a module that gives devices their nodes, was loaded.
    bool module_loaded = false;
};

Uevent parse_uevent(std::string_view datagram);

} // namespace rdmad::kernel
