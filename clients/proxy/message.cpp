#include "proxy/message.hpp"

#include "dbus/names.hpp"

#include <system_error>

#include <fmt/core.h>

namespace rdmad::client {
namespace {

std::string_view or_empty(const char* text)
{
    return text != nullptr ? text : "";
}

std::string describe(const sd_bus_error& error)
{
    const std::string_view name = or_empty(error.name);
    const std::string_view text = error.message != nullptr ? error.message : name;
    if (name == SD_BUS_ERROR_SERVICE_UNKNOWN || name == SD_BUS_ERROR_NAME_HAS_NO_OWNER)
        return fmt::format("rdmad is not running: nothing owns {} on the bus", names::service);
    if (name == SD_BUS_ERROR_NO_REPLY || name == SD_BUS_ERROR_TIMEOUT)
        return fmt::format("rdmad did not answer: {}", text);
    if (name.starts_with("org.freedesktop.DBus.Error.Spawn.") ||
        name.starts_with("org.freedesktop.systemd1."))
        return fmt::format("rdmad is not running and cannot be started: {}", text);
    return std::string{text};
}

} // namespace

BusError::BusError(const sd_bus_error& error) : std::runtime_error(describe(error)) {}

int check_bus(int result, const char* action)
{
    if (result < 0)
        throw std::system_error(-result, std::generic_category(), action);
    return result;
}

std::string_view Message::sender() const
{
    return or_empty(sd_bus_message_get_sender(get()));
}

std::string_view Message::path() const
{
    return or_empty(sd_bus_message_get_path(get()));
}

bool Message::is_signal(const char* interface, const char* member) const
{
    return sd_bus_message_is_signal(get(), interface, member) > 0;
}

bool Message::is_error() const
{
    return sd_bus_message_is_method_error(get(), nullptr) > 0;
}

bool Message::is_unknown_object() const
{
    return sd_bus_message_is_method_error(get(), SD_BUS_ERROR_UNKNOWN_OBJECT) > 0;
}

BusError Message::error() const
{
    return BusError{*sd_bus_message_get_error(get())};
}

void Message::throw_if_error() const
{
    if (is_error())
        throw error();
}

bool Message::enter(char type, const char* contents)
{
    return check_bus(sd_bus_message_enter_container(get(), type, contents), unexpected) > 0;
}

void Message::leave()
{
    check_bus(sd_bus_message_exit_container(get()), unexpected);
}

void Message::skip()
{
    check_bus(sd_bus_message_skip(get(), nullptr), unexpected);
}

bool Message::at_end() const
{
    return check_bus(sd_bus_message_at_end(get(), 0), unexpected) > 0;
}

std::string_view Message::variant_signature() const
{
    return or_empty(sd_bus_message_get_signature(get(), 0));
}

} // namespace rdmad::client
