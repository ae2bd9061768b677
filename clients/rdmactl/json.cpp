#include "rdmactl/json.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace rdmad::client {

using Value = nlohmann::ordered_json;

Json::Json() : value_(std::make_unique<Value>()) {}
Json::Json(bool value) : value_(std::make_unique<Value>(value)) {}
Json::Json(int64_t value) : value_(std::make_unique<Value>(value)) {}
Json::Json(uint64_t value) : value_(std::make_unique<Value>(value)) {}
Json::Json(double value) : value_(std::make_unique<Value>(value)) {}
Json::Json(std::string_view text) : value_(std::make_unique<Value>(text.empty() ? Value() : Value(text))) {}
Json::Json(Json&& other) noexcept = default;
Json& Json::operator=(Json&& other) noexcept = default;
Json::~Json() = default;

Json Json::array()
{
    Json json;
    *json.value_ = Value::array();
    return json;
}

Json Json::object()
{
    Json json;
    *json.value_ = Value::object();
    return json;
}

Json Json::about(const Device& device, const Port* port)
{
    return object().set("device", device.name).set("port", port != nullptr ? Json(port->number) : Json());
}

void Json::push(Json element)
{
    value_->push_back(std::move(*element.value_));
}

Json&& Json::set(const std::string& key, Json value)
{
    (*value_)[key] = std::move(*value.value_);
    return std::move(*this);
}

void Json::print(FILE* stream) const
{
    fmt::print(stream, "{}\n", value_->dump(isatty(fileno(stream)) != 0 ? 2 : -1));
}

void Json::print_line(FILE* stream) const
{
    fmt::print(stream, "{}\n", value_->dump());
}

std::string Json::snake_case(std::string_view name)
{
    std::string key;
    bool after_lower = false;
    for (const char c : name) {
        const bool upper = c >= 'A' && c <= 'Z';
        if (upper && after_lower)
            key += '_';
        key += upper ? static_cast<char>(c - 'A' + 'a') : c;
        after_lower = !upper;
    }
    return key;
}

Json to_json(const Inventory& inventory)
{
    Json devices = Json::array();
    for (const DeviceView& device : inventory.sorted_devices()) {
        Json ports = Json::array();
        for (const PortView& port : device.ports)
            ports.push(Json(*port.port).set("path", *port.path));
        devices.push(Json(*device.device).set("path", *device.path).set("ports", std::move(ports)));
    }
    return devices;
}

} // namespace rdmad::client
