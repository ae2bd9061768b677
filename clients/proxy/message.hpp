#pragma once

#include "base/handle.hpp"

#include <stdexcept>
#include <string>
#include <string_view>

#include <systemd/sd-bus.h>

namespace rdmad::client {

// An error reply, worded for a user.
class BusError : public std::runtime_error {
public:
    explicit BusError(const sd_bus_error& error);
    using std::runtime_error::runtime_error;
};

// Throws for the negative errno of an sd-bus call.
int check_bus(int result, const char* action = "cannot talk to rdmad");

// A D-Bus message, with a cursor for writing or reading.
class Message {
public:
    Message() = default;
    static Message adopt(sd_bus_message* message) { return Message{message}; }
    static Message share(sd_bus_message* message) { return Message{sd_bus_message_ref(message)}; }

    sd_bus_message* get() const { return message_.get(); }
    std::string_view sender() const;
    std::string_view path() const;
    bool is_signal(const char* interface, const char* member) const;
    // From the bus itself, as the error for a daemon that is absent or silent is.
    bool is_from_bus() const { return sender() == "org.freedesktop.DBus"; }
    bool is_error() const;
    // The object was removed before the call reached it.
    bool is_unknown_object() const;
    BusError error() const;
    void throw_if_error() const;

    template <typename... Arguments>
    void append(const char* signature, Arguments... arguments)
    {
        check_bus(sd_bus_message_append(get(), signature, arguments...));
    }

    template <typename Range, typename AppendElement>
    void append_array(const char* element_signature, const Range& elements, AppendElement append_element)
    {
        check_bus(sd_bus_message_open_container(get(), SD_BUS_TYPE_ARRAY, element_signature));
        for (const auto& element : elements)
            append_element(element);
        check_bus(sd_bus_message_close_container(get()));
    }

    // False at the end of the enclosing array. Giving `contents` saves a look ahead.
    bool enter(char type, const char* contents = nullptr);
    void leave();
    void skip();
    bool at_end() const;
    std::string_view variant_signature() const;

    template <typename T>
    T read_basic(char type)
    {
        T value{};
        check_bus(sd_bus_message_read_basic(get(), type, static_cast<void*>(&value)), unexpected);
        return value;
    }

    // Valid as long as the message.
    std::string_view read_text(char type = SD_BUS_TYPE_STRING) { return read_basic<const char*>(type); }

    // Walks a dictionary with text keys. `read_value(key)` must consume the value.
    template <typename ReadValue>
    void read_dictionary(const char* entry_signature, ReadValue read_value)
    {
        enter(SD_BUS_TYPE_ARRAY);
        while (enter(SD_BUS_TYPE_DICT_ENTRY, entry_signature)) {
            read_value(read_text(*entry_signature));
            leave();
        }
        leave();
    }

    // Walks an a{sv}. `read_value(key)` consumes what the variant holds, or gives false to skip it.
    template <typename ReadValue>
    void read_properties(ReadValue read_value)
    {
        read_dictionary("sv", [&](std::string_view key) {
            enter(SD_BUS_TYPE_VARIANT);
            if (!read_value(key))
                skip();
            leave();
        });
    }

private:
    static constexpr const char* unexpected = "unexpected message from rdmad";

    explicit Message(sd_bus_message* message) : message_(message) {}

    Handle<sd_bus_message, sd_bus_message_unref> message_;
};

} // namespace rdmad::client
