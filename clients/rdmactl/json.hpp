#pragma once

#include "proxy/inventory.hpp"

#include <memory>

#include <nlohmann/json_fwd.hpp>

namespace rdmad::client {

// A JSON value made from the types of records.hpp, with null for what is unknown. It also keeps nlohmann's
// header, which takes longer to compile than any verb, to one file.
class Json {
public:
    Json();
    Json(bool value);
    Json(int64_t value);
    Json(uint64_t value);
    Json(double value);
    Json(std::string_view text);
    Json(const std::string& text) : Json(std::string_view{text}) {}
    Json(const char* text) : Json(std::string_view{text}) {}
    Json(int32_t value) : Json(int64_t{value}) {}
    Json(uint32_t value) : Json(uint64_t{value}) {}

    template <typename T>
    Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json())
    {
    }

    template <typename T>
    Json(const std::vector<T>& values) : Json(array())
    {
        for (const T& value : values)
            push(value);
    }

    template <typename T>
    Json(const std::map<std::string, T>& values) : Json(object())
    {
        for (const auto& [key, value] : values)
            set(key, value);
    }

    template <Record T>
    Json(const T& record) : Json(object())
    {
        add_fields(record);
    }

    Json(Json&& other) noexcept;
    Json& operator=(Json&& other) noexcept;
    ~Json();

    static Json array();
    static Json object();
    // An object that starts with "device" and "port".
    static Json about(const Device& device, const Port* port);
    static Json about(const PortView& port) { return about(*port.device, port.port); }

    void push(Json element);
    Json&& set(const std::string& key, Json value);

    template <Record T>
    Json&& add_fields(const T& record)
    {
        T::fields(record, [this](std::string_view name, const auto& value) { set(snake_case(name), value); });
        return std::move(*this);
    }

    // A document is indented on a terminal; a line of a stream never is.
    void print(FILE* stream = stdout) const;
    void print_line(FILE* stream = stdout) const;

private:
    static std::string snake_case(std::string_view name);

    std::unique_ptr<nlohmann::ordered_json> value_;
};

// Each device with its ports.
Json to_json(const Inventory& inventory);

} // namespace rdmad::client
