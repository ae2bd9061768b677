#pragma once

// Reads the value at a message's cursor into the type that records.hpp gives it.

#include "proxy/message.hpp"
#include "proxy/records.hpp"

#include <cmath>
#include <limits>

namespace rdmad::client {

void decode(Message& message, bool& value);
void decode(Message& message, uint16_t& value);
void decode(Message& message, int32_t& value);
void decode(Message& message, uint32_t& value);
void decode(Message& message, uint64_t& value);
void decode(Message& message, double& value);
void decode(Message& message, std::string& value);
void decode(Message& message, Keyword& value);
void decode(Message& message, ObjectPath& value);
void decode(Message& message, CounterValues& values);
void decode(Message& message, std::map<std::string, bool>& values);
void decode(Message& message, Event& event);

template <typename T>
T decoded(Message& message)
{
    T value{};
    decode(message, value);
    return value;
}

template <typename T>
bool is_unknown(const T& value)
{
    if constexpr (std::is_same_v<T, Bond>)
        return value.name.empty();
    else if constexpr (std::is_floating_point_v<T>)
        return std::isnan(value);
    else if constexpr (std::is_same_v<T, int32_t>)
        return value == -1;
    else if constexpr (std::is_same_v<T, uint32_t> || std::is_same_v<T, uint64_t>)
        return value == std::numeric_limits<T>::max();
    else
        return false; // A flag or a P_Key, of which 0xffff is the default one.
}

template <typename T>
void decode(Message& message, std::optional<T>& value)
{
    value = decoded<T>(message);
    if (is_unknown(*value))
        value.reset();
}

template <typename T>
void decode(Message& message, std::vector<T>& values)
{
    values.clear();
    message.enter(SD_BUS_TYPE_ARRAY);
    while (!message.at_end())
        decode(message, values.emplace_back());
    message.leave();
}

// Fields that the message lacks keep their values, which is what PropertiesChanged needs.
template <Record T>
void decode(Message& message, T& record)
{
    constexpr bool is_struct = requires
    {
        T::leading_fields;
    };
    if constexpr (is_struct) {
        message.enter(SD_BUS_TYPE_STRUCT);
        size_t position = 0;
        T::fields(record, [&](const char* /*name*/, auto& field) {
            if (position++ < T::leading_fields)
                decode(message, field);
        });
    }
    message.read_properties([&](std::string_view key) {
        bool known = false;
        T::fields(record, [&](std::string_view name, auto& field) {
            if (name == key) {
                decode(message, field);
                known = true;
            }
        });
        return known;
    });
    if constexpr (is_struct)
        message.leave();
}

// The arguments of the Event signal.
void decode_event_members(Message& message, Event& event);

} // namespace rdmad::client
