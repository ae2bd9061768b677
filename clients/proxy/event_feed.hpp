#pragma once

#include "proxy/bus.hpp"
#include "proxy/records.hpp"

namespace rdmad::client {

// Turns the events that a Mirror hears into a stream without gaps or repeats, by filling in from the
// daemon's history. After a restart it goes on with the first event of the new instance.
class EventFeed {
public:
    struct Listener {
        std::function<void(const Event&)> event;
        // That many events had already left the history.
        std::function<void(uint64_t)> missed = [](uint64_t) {};
    };

    // Without `after`, it starts at the present.
    EventFeed(Bus& bus, std::optional<uint64_t> after, Listener listener);

    // For Mirror::Listener::loaded and Mirror::Listener::event.
    void follow(const Manager& manager);
    void receive(const Event& event);

private:
    void catch_up();
    void on_page(Message& reply);
    void deliver(const Event& event);

    Bus& bus_;
    Listener listener_;
    std::string instance_;
    uint64_t cursor_;
    Slot fetching_;
};

} // namespace rdmad::client
