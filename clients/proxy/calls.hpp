#pragma once

// The methods of the bus API: a function that builds each call, and parse() for its reply.

#include "proxy/bus.hpp"
#include "proxy/inventory.hpp"

namespace rdmad::client {

using Paths = std::vector<ObjectPath>;

// Of the devices only their names, and of the ports only their numbers and GIDs.
struct GidTables : Inventory {};

// Throws BusError for an error reply.
template <typename Result>
Result parse(Message& reply);

template <typename Result>
Result ask(Bus& bus, Message request)
{
    Message reply = bus.call(std::move(request));
    return parse<Result>(reply);
}

template <>
Inventory parse(Message& reply);
template <>
GidTables parse(Message& reply);
template <>
Samples parse(Message& reply);
template <>
HistoryPage parse(Message& reply);

namespace calls {

Message get_managed_objects(Bus& bus);
Message get_all(Bus& bus, const std::string& path, const char* interface);
Message get_manager(Bus& bus);

Message find_devices(Bus& bus, const std::string& name);
Message find_ports(Bus& bus, const std::string& name);
Message get_gid_tables(Bus& bus);
Message read_counters(Bus& bus, const Paths& objects, Duration max_age);
Message get_history(Bus& bus, const std::string& instance, uint64_t after);

Message get_resources(Bus& bus, const ObjectPath& device);
Message select_gid(Bus& bus, const ObjectPath& port, const GidFilter& filter);

Message describe_counters(Bus& bus, const ObjectPath& object);
Message set_optional(Bus& bus, const ObjectPath& port, const std::map<std::string, bool>& changes);
Message get_qp_counters(Bus& bus, const ObjectPath& port);
Message set_qp_counter_mode(Bus& bus, const ObjectPath& port, const std::vector<std::string>& criteria);

} // namespace calls
} // namespace rdmad::client
