#pragma once

#include "model/event.hpp"

namespace rdmad {

// Hears of each change after the model has it, except that removals come just before.
class Publisher {
public:
    virtual ~Publisher() = default;

    virtual void device_added(const Device& device) = 0;
    virtual void device_removed(const Device& device) = 0;
    virtual void device_changed(const DeviceInfo& before) = 0;
    virtual void port_changed(DeviceIndex device, const Port& before) = 0;
    virtual void counters_changed(const Address& address, const CounterSample& before) = 0;
    virtual void host_changed(const HostInfo& before) = 0;
    virtual void event(const Event& event) = 0;
};

} // namespace rdmad
