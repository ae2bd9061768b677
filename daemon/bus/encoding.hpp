#pragma once

// From the model's values to those of the bus.

#include "bus/sdbus_compat.hpp"
#include "model/host.hpp"

#include <limits>

namespace rdmad::bus {

using Dictionary = std::map<std::string, sdbus::Variant>;
using Findings = std::vector<sdbus::Struct<std::string, std::string, Dictionary>>;
using GidRows =
    std::vector<sdbus::Struct<uint32_t, std::string, std::string, uint32_t, std::string, Dictionary>>;
using Paths = std::vector<sdbus::ObjectPath>;

sdbus::ObjectPath path_of(const Address& address);
// "/" for none.
sdbus::ObjectPath path_of(std::optional<DeviceIndex> device);
Paths paths_of(const std::vector<Address>& addresses);
std::optional<Address> parse_path(std::string_view path);

template <typename Unsigned>
Unsigned or_unknown(const std::optional<Unsigned>& value)
{
    return value.value_or(std::numeric_limits<Unsigned>::max());
}

Dictionary to_dictionary(const Record& record);
Findings to_findings(const std::vector<Finding>& findings);
GidRows to_gid_rows(const GidTable& table);

// Writes an a{sv} straight into a message. A Variant is a message of its own, which is too dear in bulk.
class DictionaryWriter {
public:
    explicit DictionaryWriter(sdbus::Message& message) : message_(message) { message_.openContainer("{sv}"); }

    template <typename Writer>
    void add_with(const char* key, const char* signature, Writer write)
    {
        message_.openDictEntry("sv");
        message_ << key;
        message_.openVariant(signature);
        write(message_);
        message_.closeVariant();
        message_.closeDictEntry();
    }
    template <typename T>
    void add(const char* key, const char* signature, const T& value)
    {
        add_with(key, signature, [&](sdbus::Message& message) { message << value; });
    }
    void add(const Record& record);
    void finish() { message_.closeContainer(); }

private:
    sdbus::Message& message_;
};

// Collects the properties that differ, for one PropertiesChanged.
class Changes {
public:
    template <typename T>
    void compare(const char* property, const T& before, const T& after)
    {
        if (before != after)
            add(property);
    }
    void add(const char* property) { names_.emplace_back(property); }
    bool empty() const { return names_.empty(); }
    void emit(sdbus::IObject& object, const char* interface) const;

private:
    std::vector<compat::PropertyName> names_;
};

} // namespace rdmad::bus
