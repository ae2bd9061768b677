#pragma once

#include "base/handle.hpp"

#include <string>

namespace rdmad::client {

// The socket that systemd passed, or else a new one on `address`: 127.0.0.1:9879, [::1]:9879 or :9879.
FileDescriptor listen_socket(const std::string& address);
// As listen_socket() takes it.
std::string local_address(const FileDescriptor& socket);

} // namespace rdmad::client
