#pragma once

#include "proxy/bus.hpp"
#include "proxy/inventory.hpp"

namespace rdmad::client {

// A copy of the inventory that signals keep current. It subscribes first and loads second, and loads again
// when the name changes owner or a gap in the events shows that the bus dropped signals. It never blocks.
class Mirror {
public:
    struct Listener {
        // A snapshot arrived, perhaps from a new instance. `changed` follows.
        std::function<void()> loaded = [] {};
        std::function<void()> changed = [] {};
        std::function<void(const Event&)> event = [](const Event&) {};
        // The daemon left, or could not be reached.
        std::function<void(const BusError&)> lost = [](const BusError&) {};
    };

    // The bus must be attached.
    Mirror(Bus& bus, Listener listener);
    Mirror(const Mirror&) = delete;
    Mirror& operator=(const Mirror&) = delete;

    // Asks for a snapshot unless one is on its way. The bus may start the daemon for this.
    void load();
    bool is_loaded() const { return !owner_.empty(); }
    const Inventory& inventory() const { return inventory_; }

private:
    void on_snapshot(Message& reply);
    void on_owner_change(Message& signal);
    void on_signal(Message& signal);
    void on_event(Message& signal);
    bool apply(Message& signal);
    void lose(const BusError& error);

    Bus& bus_;
    Listener listener_;
    Inventory inventory_;
    std::string owner_;
    Slot owner_match_, signal_match_, loading_;
};

} // namespace rdmad::client
