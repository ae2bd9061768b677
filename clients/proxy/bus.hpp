#pragma once

#include "base/event_loop.hpp"
#include "proxy/message.hpp"

#include <functional>
#include <vector>

namespace rdmad::client {

enum class BusKind : uint8_t { system, session };

// A pending call or a match. Destroying it cancels that, also from within its own handler.
using Slot = Handle<sd_bus_slot, sd_bus_slot_unref>;

// A connection for talking to rdmad. A reply may be an error; decoding it throws then.
class Bus {
public:
    using Handler = std::function<void(Message&)>;

    explicit Bus(BusKind kind);
    Bus(const Bus&) = delete;
    Bus& operator=(const Bus&) = delete;

    Message new_call(const std::string& path, const char* interface, const char* member);
    void set_call_timeout(Duration timeout);

    // These two block, and are for a bus that is not attached.
    Message call(Message request);
    // Sends without waiting in between, so that a batch costs one round trip.
    std::vector<Message> call_all(const std::vector<Message>& requests);

    // From here on the loop runs the handlers. It fails when one throws, or when the bus goes away.
    void attach(EventLoop& loop);
    [[nodiscard]] Slot call_async(const Message& request, Handler on_reply);
    [[nodiscard]] Slot match(const std::string& rule, Handler on_signal);

private:
    template <typename Register>
    Slot add_handler(Handler handler, Register register_with);

    Handle<sd_bus, sd_bus_close_unref> bus_;
    EventLoop* loop_ = nullptr;
    Slot disconnected_;
};

} // namespace rdmad::client
