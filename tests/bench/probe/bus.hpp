#pragma once

// Bare sd-bus, so that the probe's own cost stays small beside what it measures.

#include "base/handle.hpp"
#include "base/time.hpp"
#include "names.hpp"

#include <string>
#include <string_view>

#include <systemd/sd-bus.h>

namespace rdmad::probe {

using Message = Handle<sd_bus_message, sd_bus_message_unref>;

// For calls that give a negative errno.
int bus_checked(int result, const char* what);

// At a dictionary with string keys, moves to the value of the key; false if there is none.
bool seek_entry(sd_bus_message* message, std::string_view key);

// A connection of its own to the system bus. Calls go to the daemon.
class Bus {
public:
    Bus();

    template <typename... Arguments>
    Message call(const char* path, const char* interface, const char* member, const char* signature = "",
                 Arguments... arguments)
    {
        sd_bus_message* reply = nullptr;
        bus_checked(sd_bus_call_method(bus_.get(), names::service, path, interface, member, nullptr, &reply,
                                       signature, arguments...),
                    member);
        return Message(reply);
    }

    void ping() { call(names::root_path, "org.freedesktop.DBus.Peer", "Ping"); }
    std::string find_port(const std::string& name);

    void subscribe(const std::string& match);
    // Empty if no signal has come by then.
    Message next_signal(Time deadline);

private:
    Handle<sd_bus, sd_bus_flush_close_unref> bus_;
};

} // namespace rdmad::probe
