#pragma once

// The ways to hear of a change: from the kernel, from the bus, and from a program's output.

#include "base/time.hpp"
#include "child.hpp"

#include <memory>
#include <string>

namespace rdmad::probe {

class Witness {
public:
    virtual ~Witness() = default;

    // Waits for one message; true if it tells of the change.
    virtual bool hears(Duration timeout) = 0;
};

// "link:NETDEV" (rtnetlink), "verbs:DEVICE" (asynchronous port events) or "register" (nldev).
std::unique_ptr<Witness> kernel_witness(const std::string& source);
// "port-state" (the event) or "port-added" (InterfacesAdded of a port that already has its GIDs).
std::unique_ptr<Witness> bus_witness(const std::string& signal);
std::unique_ptr<Witness> output_witness(const Command& command, const std::string& text);

} // namespace rdmad::probe
