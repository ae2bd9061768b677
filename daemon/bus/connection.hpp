#pragma once

#include "base/event_loop.hpp"
#include "bus/sdbus_compat.hpp"

namespace rdmad::bus {

enum class BusKind : uint8_t { system, session };

// A bus connection that sd-event drives. Losing it ends the loop with an error.
class Connection {
public:
    Connection(EventLoop& loop, BusKind kind);

    sdbus::IConnection& get() { return *connection_; }
    BusKind kind() const { return kind_; }
    void request_name(const char* name);

private:
    void prepare();
    void process();

    BusKind kind_;
    std::unique_ptr<sdbus::IConnection> connection_;
    IoWatch watch_;
    Timer timer_;
};

} // namespace rdmad::bus
