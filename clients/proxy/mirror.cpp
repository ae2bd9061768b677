#include "proxy/mirror.hpp"

#include "dbus/names.hpp"
#include "proxy/calls.hpp"
#include "proxy/decode.hpp"

#include <fmt/core.h>

namespace rdmad::client {

Mirror::Mirror(Bus& bus, Listener listener)
    : bus_(bus), listener_(std::move(listener)),
      owner_match_(bus.match(
          fmt::format("type='signal',sender='org.freedesktop.DBus',member='NameOwnerChanged',arg0='{}'",
                      names::service),
          [this](Message& signal) { on_owner_change(signal); })),
      signal_match_(bus.match(
          fmt::format("type='signal',sender='{}',path_namespace='{}'", names::service, names::root_path),
          [this](Message& signal) { on_signal(signal); }))
{
    load();
}

void Mirror::load()
{
    if (!loading_)
        loading_ =
            bus_.call_async(calls::get_managed_objects(bus_), [this](Message& reply) { on_snapshot(reply); });
}

void Mirror::on_snapshot(Message& reply)
{
    if (reply.is_error()) {
        lose(reply.error());
        return;
    }
    loading_.reset();
    inventory_ = parse<Inventory>(reply);
    owner_ = reply.sender();
    listener_.loaded();
    listener_.changed();
}

void Mirror::lose(const BusError& error)
{
    loading_.reset();
    owner_.clear();
    inventory_ = {};
    listener_.lost(error);
}

void Mirror::on_owner_change(Message& signal)
{
    if (!signal.is_from_bus())
        return;
    signal.skip();
    const bool had_owner = !signal.read_text().empty();
    const bool has_owner = !signal.read_text().empty();
    if (had_owner)
        lose(BusError{"rdmad has left the bus"});
    if (has_owner)
        load();
}

void Mirror::on_signal(Message& signal)
{
    // A daemon that was too slow for the last snapshot is back at work.
    if (!is_loaded())
        load();
    // Any peer can address a signal to us, and sd-bus cannot tell whether it owns the name in the match.
    if (signal.sender() != owner_)
        return;
    if (signal.is_signal(names::manager_interface, "Event"))
        on_event(signal);
    else if (apply(signal))
        listener_.changed();
}

void Mirror::on_event(Message& signal)
{
    Event event;
    decode_event_members(signal, event);
    if (event.sequence > std::exchange(inventory_.manager.last_sequence, event.sequence) + 1)
        load();
    listener_.event(event);
}

bool Mirror::apply(Message& signal)
{
    constexpr const char* object_manager = "org.freedesktop.DBus.ObjectManager";
    if (signal.is_signal("org.freedesktop.DBus.Properties", "PropertiesChanged"))
        return inventory_.set_properties({std::string{signal.path()}}, signal.read_text(), signal);

    if (signal.is_signal(object_manager, "InterfacesAdded")) {
        inventory_.add_interfaces(decoded<ObjectPath>(signal), signal);
        return true;
    }
    if (signal.is_signal(object_manager, "InterfacesRemoved")) {
        const auto path = decoded<ObjectPath>(signal);
        for (const std::string& interface : decoded<std::vector<std::string>>(signal)) {
            if (interface == names::device_interface)
                inventory_.devices.erase(path);
            else if (interface == names::port_interface)
                inventory_.ports.erase(path);
        }
        return true;
    }
    return false;
}

} // namespace rdmad::client
