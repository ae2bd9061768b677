#pragma once

// The daemon's manners towards the system: logging, limits, and systemd's notifications.

#include "model/host.hpp"

namespace rdmad {

// Before any thread.
void prepare_process();
void set_log_level(const std::string& level);

void notify_ready(const Host& host);
void notify_reloading();
void notify_stopping();
// Only if it differs from `last`, which it updates.
void notify_status(const Host& host, std::string& last);

} // namespace rdmad
