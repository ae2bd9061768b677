#include "proxy/calls.hpp"

#include "dbus/names.hpp"
#include "proxy/decode.hpp"

namespace rdmad::client {
namespace {

struct NamedPort {
    std::string& device_name;
    Port& port;

    static void fields(auto& self, auto&& field)
    {
        field("DeviceName", self.device_name);
        Port::fields(self.port, field);
    }
};

} // namespace

template <typename Result>
Result parse(Message& reply)
{
    reply.throw_if_error();
    return decoded<Result>(reply);
}

template Device parse(Message&);
template GidChoice parse(Message&);
template Manager parse(Message&);
template Paths parse(Message&);
template QpCounters parse(Message&);
template Resources parse(Message&);
template std::vector<CounterFacts> parse(Message&);

template <>
Inventory parse(Message& reply)
{
    reply.throw_if_error();
    Inventory inventory;
    inventory.add_objects(reply);
    return inventory;
}

template <>
GidTables parse(Message& reply)
{
    reply.throw_if_error();
    GidTables tables;
    reply.read_dictionary("oa{sv}", [&](std::string_view text) {
        const ObjectPath path{std::string{text}};
        NamedPort named{tables.devices[device_of(path)].name, tables.ports[path]};
        decode(reply, named);
    });
    return tables;
}

template <>
Samples parse(Message& reply)
{
    reply.throw_if_error();
    Samples samples;
    reply.read_dictionary("oa{sv}",
                          [&](std::string_view path) { decode(reply, samples[{std::string{path}}]); });
    return samples;
}

template <>
HistoryPage parse(Message& reply)
{
    reply.throw_if_error();
    return {decoded<std::vector<Event>>(reply), decoded<bool>(reply), decoded<bool>(reply)};
}

namespace calls {
namespace {

template <typename... Arguments>
Message manager_call(Bus& bus, const char* member, const char* signature, Arguments... arguments)
{
    Message call = bus.new_call(names::manager_path, names::manager_interface, member);
    call.append(signature, arguments...);
    return call;
}

Message privileged_counters_call(Bus& bus, const ObjectPath& port, const char* member)
{
    Message call = bus.new_call(port, names::counters_interface, member);
    check_bus(sd_bus_message_set_allow_interactive_authorization(call.get(), isatty(STDIN_FILENO)));
    return call;
}

} // namespace

Message get_managed_objects(Bus& bus)
{
    return bus.new_call(names::root_path, "org.freedesktop.DBus.ObjectManager", "GetManagedObjects");
}

Message get_all(Bus& bus, const std::string& path, const char* interface)
{
    Message call = bus.new_call(path, "org.freedesktop.DBus.Properties", "GetAll");
    call.append("s", interface);
    return call;
}

Message get_manager(Bus& bus)
{
    return get_all(bus, names::manager_path, names::manager_interface);
}

Message find_devices(Bus& bus, const std::string& name)
{
    return manager_call(bus, "FindDevices", "s", name.c_str());
}

Message find_ports(Bus& bus, const std::string& name)
{
    return manager_call(bus, "FindPorts", "s", name.c_str());
}

Message get_gid_tables(Bus& bus)
{
    return bus.new_call(names::manager_path, names::manager_interface, "GetGidTables");
}

Message read_counters(Bus& bus, const Paths& objects, Duration max_age)
{
    Message call = bus.new_call(names::manager_path, names::manager_interface, "ReadCounters");
    call.append_array("o", objects, [&](const ObjectPath& path) { call.append("o", path.c_str()); });
    call.append("t", static_cast<uint64_t>(max_age.count()));
    return call;
}

Message get_history(Bus& bus, const std::string& instance, uint64_t after)
{
    constexpr uint32_t default_limit = 0;
    return manager_call(bus, "GetHistory", "stu", instance.c_str(), after, default_limit);
}

Message get_resources(Bus& bus, const ObjectPath& device)
{
    return bus.new_call(device, names::device_interface, "GetResources");
}

Message select_gid(Bus& bus, const ObjectPath& port, const GidFilter& filter)
{
    std::vector<std::pair<const char*, const char*>> given;
    GidFilter::fields(filter, [&](const char* key, const std::string& value) {
        if (!value.empty())
            given.emplace_back(key, value.c_str());
    });
    Message call = bus.new_call(port, names::port_interface, "SelectGid");
    call.append_array("{sv}", given,
                      [&](const auto& entry) { call.append("{sv}", entry.first, "s", entry.second); });
    return call;
}

Message describe_counters(Bus& bus, const ObjectPath& object)
{
    return bus.new_call(object, names::counters_interface, "Describe");
}

Message set_optional(Bus& bus, const ObjectPath& port, const std::map<std::string, bool>& changes)
{
    Message call = privileged_counters_call(bus, port, "SetOptional");
    call.append_array("{sb}", changes, [&](const auto& change) {
        call.append("{sb}", change.first.c_str(), static_cast<int>(change.second));
    });
    return call;
}

Message get_qp_counters(Bus& bus, const ObjectPath& port)
{
    return bus.new_call(port, names::counters_interface, "GetQpCounters");
}

Message set_qp_counter_mode(Bus& bus, const ObjectPath& port, const std::vector<std::string>& criteria)
{
    Message call = privileged_counters_call(bus, port, "SetQpCounterMode");
    call.append_array("s", criteria, [&](const std::string& name) { call.append("s", name.c_str()); });
    return call;
}

} // namespace calls
} // namespace rdmad::client
