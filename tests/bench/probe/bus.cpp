#include "bus.hpp"

#include <stdexcept>
#include <system_error>

namespace rdmad::probe {

int bus_checked(int result, const char* what)
{
    if (result < 0)
        throw std::system_error(-result, std::generic_category(), what);
    return result;
}

bool seek_entry(sd_bus_message* message, std::string_view key)
{
    bus_checked(sd_bus_message_enter_container(message, 'a', nullptr), "dictionary");
    while (bus_checked(sd_bus_message_at_end(message, 0), "dictionary") == 0) {
        bus_checked(sd_bus_message_enter_container(message, 'e', nullptr), "entry");
        const char* name = nullptr;
        bus_checked(sd_bus_message_read_basic(message, 's', &name), "key");
        if (name == key)
            return true;
        bus_checked(sd_bus_message_skip(message, nullptr), "value");
        bus_checked(sd_bus_message_exit_container(message), "entry");
    }
    return false;
}

Bus::Bus()
{
    sd_bus* bus = nullptr;
    bus_checked(sd_bus_open_system(&bus), "system bus");
    bus_.reset(bus);
}

std::string Bus::find_port(const std::string& name)
{
    const auto reply = call(names::manager_path, names::manager_interface, "FindPorts", "s", name.c_str());
    const char* path = nullptr;
    bus_checked(sd_bus_message_read(reply.get(), "ao", 1, &path), "one port by that name");
    return path;
}

void Bus::subscribe(const std::string& match)
{
    bus_checked(sd_bus_add_match(bus_.get(), nullptr, ("type='signal'," + match).c_str(), nullptr, nullptr),
                "AddMatch");
}

Message Bus::next_signal(Time deadline)
{
    while (true) {
        sd_bus_message* received = nullptr;
        const bool busy = bus_checked(sd_bus_process(bus_.get(), &received), "bus") > 0;
        Message message(received);
        // Signals with a destination are the bus's own greetings.
        if (message && sd_bus_message_get_destination(received) == nullptr)
            return message;
        if (busy)
            continue;
        const auto left = deadline - now();
        if (left <= 0s)
            return {};
        bus_checked(sd_bus_wait(bus_.get(), static_cast<uint64_t>(left.count())), "bus");
    }
}

} // namespace rdmad::probe
