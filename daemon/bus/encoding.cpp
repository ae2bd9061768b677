#include "bus/encoding.hpp"

#include "base/text.hpp"
#include "dbus/names.hpp"

#include <fmt/core.h>

namespace rdmad::bus {

sdbus::ObjectPath path_of(const Address& address)
{
    if (address.port)
        return sdbus::ObjectPath{
            fmt::format("{}/device/{}/port/{}", names::root_path, raw(address.device), raw(*address.port))};
    return sdbus::ObjectPath{fmt::format("{}/device/{}", names::root_path, raw(address.device))};
}

sdbus::ObjectPath path_of(std::optional<DeviceIndex> device)
{
    return device ? path_of(Address{*device, std::nullopt}) : sdbus::ObjectPath{"/"};
}

Paths paths_of(const std::vector<Address>& addresses)
{
    Paths paths;
    paths.reserve(addresses.size());
    for (const Address& address : addresses)
        paths.push_back(path_of(address));
    return paths;
}

std::optional<Address> parse_path(std::string_view path)
{
    const auto parts =
        split(path.substr(std::min(path.size(), std::string_view{names::root_path}.size())), "/");
    const auto number = [&](size_t i) {
        return i < parts.size() ? parse_number<uint32_t>(parts[i]) : std::nullopt;
    };
    Address address{static_cast<DeviceIndex>(number(1).value_or(0))};
    if (const auto port = number(3))
        address.port = PortNumber{*port};
    return std::string_view{path_of(address)} == path ? std::optional{address} : std::nullopt;
}

Dictionary to_dictionary(const Record& record)
{
    Dictionary dictionary;
    for (const auto& [key, value] : record)
        dictionary.emplace(key, std::visit([](const auto& each) { return sdbus::Variant{each}; }, value));
    return dictionary;
}

Findings to_findings(const std::vector<Finding>& findings)
{
    Findings result;
    for (const Finding& finding : findings) {
        Record extras = finding.extras;
        extras.emplace_back("severity", std::string{name_of(finding.severity)});
        for (const auto& [key, text] :
             {std::pair{"seen", &finding.seen}, {"expected", &finding.expected}, {"cause", &finding.cause}})
            if (!text->empty())
                extras.emplace_back(key, *text);
        result.emplace_back(std::string{finding.code}, finding.text, to_dictionary(extras));
    }
    return result;
}

GidRows to_gid_rows(const GidTable& table)
{
    GidRows rows;
    rows.reserve(table.size());
    for (const GidEntry& entry : table) {
        Netdev netdev = entry.netdev.value_or(Netdev{});
        rows.emplace_back(entry.index, entry.gid.text(), std::string{name_of(entry.type)}, raw(netdev.index),
                          std::move(netdev.name),
                          entry.foreign ? to_dictionary({{"foreign", true}}) : Dictionary{});
    }
    return rows;
}

void DictionaryWriter::add(const Record& record)
{
    constexpr std::array<const char*, std::variant_size_v<Value>> signatures{"b", "i",  "u",    "t",
                                                                             "s", "as", "a{st}"};
    for (const auto& entry : record)
        std::visit(
            [&](const auto& value) { add(entry.first.data(), signatures.at(entry.second.index()), value); },
            entry.second);
}

void Changes::emit(sdbus::IObject& object, const char* interface) const
{
    // No names would mean all of them.
    if (!empty())
        object.emitPropertiesChangedSignal(compat::InterfaceName{interface}, names_);
}

} // namespace rdmad::bus
