#pragma once

#include "bus/connection.hpp"
#include "model/controller.hpp"
#include "model/publisher.hpp"

namespace rdmad::bus {

// Exports the controller's model as it stands, and then follows what it is told. `reload` gives what is
// wrong with the settings, or nothing.
std::unique_ptr<Publisher> export_model(Connection& connection, Controller& controller, bool serves_kernel,
                                        std::function<std::string()> reload);

} // namespace rdmad::bus
