#pragma once

// The names of the bus API, for the daemon and its clients alike.
namespace rdmad::names {

inline constexpr const char* service = "org.rdmad.Rdma1";
inline constexpr const char* root_path = "/org/rdmad/Rdma1";
inline constexpr const char* manager_path = "/org/rdmad/Rdma1/Manager";

inline constexpr const char* manager_interface = "org.rdmad.Rdma1.Manager";
inline constexpr const char* device_interface = "org.rdmad.Rdma1.Device";
inline constexpr const char* port_interface = "org.rdmad.Rdma1.Port";
inline constexpr const char* counters_interface = "org.rdmad.Rdma1.Counters";

inline constexpr const char* error_wrong_instance = "org.rdmad.Rdma1.Error.WrongInstance";
inline constexpr const char* error_bad_settings = "org.rdmad.Rdma1.Error.BadSettings";

} // namespace rdmad::names
