#include "proxy/decode.hpp"

namespace rdmad::client {
namespace {

std::optional<Event::Value> decode_detail(Message& message)
{
    const std::string_view signature = message.variant_signature();
    if (signature == "s")
        return decoded<std::string>(message);
    if (signature == "b")
        return decoded<bool>(message);
    if (signature == "u")
        return Event::Value{std::in_place_type<std::optional<uint32_t>>,
                            decoded<std::optional<uint32_t>>(message)};
    if (signature == "i")
        return Event::Value{std::in_place_type<std::optional<int32_t>>,
                            decoded<std::optional<int32_t>>(message)};
    if (signature == "t")
        return decoded<uint64_t>(message);
    if (signature == "as")
        return decoded<std::vector<std::string>>(message);
    if (signature == "a{st}")
        return decoded<CounterValues>(message);
    return std::nullopt;
}

template <typename T>
void decode_map(Message& message, const char* entry_signature, std::map<std::string, T>& values)
{
    values.clear();
    message.read_dictionary(entry_signature, [&](std::string_view key) {
        values.emplace_hint(values.end(), key, decoded<T>(message));
    });
}

} // namespace

void decode(Message& message, bool& value)
{
    value = message.read_basic<int>(SD_BUS_TYPE_BOOLEAN) != 0;
}

void decode(Message& message, uint16_t& value)
{
    value = message.read_basic<uint16_t>(SD_BUS_TYPE_UINT16);
}

void decode(Message& message, int32_t& value)
{
    value = message.read_basic<int32_t>(SD_BUS_TYPE_INT32);
}

void decode(Message& message, uint32_t& value)
{
    value = message.read_basic<uint32_t>(SD_BUS_TYPE_UINT32);
}

void decode(Message& message, uint64_t& value)
{
    value = message.read_basic<uint64_t>(SD_BUS_TYPE_UINT64);
}

void decode(Message& message, double& value)
{
    value = message.read_basic<double>(SD_BUS_TYPE_DOUBLE);
}

void decode(Message& message, std::string& value)
{
    value = message.read_text();
}

void decode(Message& message, Keyword& value)
{
    const std::string_view text = message.read_text();
    value.assign(text == "unknown" ? "" : text);
}

void decode(Message& message, ObjectPath& value)
{
    const std::string_view text = message.read_text(SD_BUS_TYPE_OBJECT_PATH);
    value.assign(text == "/" ? "" : text);
}

void decode(Message& message, CounterValues& values)
{
    decode_map(message, "st", values);
}

void decode(Message& message, std::map<std::string, bool>& values)
{
    decode_map(message, "sb", values);
}

void decode(Message& message, Event& event)
{
    message.enter(SD_BUS_TYPE_STRUCT);
    decode_event_members(message, event);
    message.leave();
}

void decode_event_members(Message& message, Event& event)
{
    decode(message, event.kind);
    decode(message, event.path);
    decode(message, event.sequence);
    decode(message, event.realtime_usec);
    message.read_properties([&](std::string_view key) {
        auto value = decode_detail(message);
        if (value)
            event.details.emplace_back(key, std::move(*value));
        return value.has_value();
    });
}

} // namespace rdmad::client
