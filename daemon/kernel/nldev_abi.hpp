#pragma once

// What rdma/rdma_netlink.h lacks on older systems. They are enumerators there, which #ifdef cannot see.

#include <rdma/rdma_netlink.h>

namespace rdmad::kernel::abi {

inline constexpr int group_notify = 4;

inline constexpr int command_stat_get_status = 24;
inline constexpr int command_monitor = 28;

inline constexpr int attr_hwcounter_index = 94;
inline constexpr int attr_hwcounter_dynamic = 95;
inline constexpr int attr_dev_type = 99;
inline constexpr int attr_parent_name = 100;
inline constexpr int attr_event_type = 102;
inline constexpr int attr_monitor_mode = 103;

inline constexpr int device_type_smi = 1;

constexpr int message_type(int command)
{
    return RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, command);
}

} // namespace rdmad::kernel::abi
