#pragma once

// The GID index that each library picks when nothing is configured. Neither looks at the netdev.

#include "model/port.hpp"

namespace rdmad {

// As of NCCL 2.30.
uint32_t nccl_default_gid(const Port& port);
uint32_t ucx_default_gid(const Port& port);

} // namespace rdmad
