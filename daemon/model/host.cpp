#include "model/host.hpp"

#include "base/text.hpp"

#include <strings.h>

namespace rdmad {
namespace {

// lspci leaves out domain 0000, and people type hexadecimal in either case.
bool names_pci_address(std::string_view name, std::string_view address)
{
    if (address.starts_with("0000:") && name.size() == address.size() - 5)
        address.remove_prefix(5);
    return !name.empty() && name.size() == address.size() &&
           strncasecmp(name.data(), address.data(), name.size()) == 0;
}

bool names_device(std::string_view name, const DeviceInfo& device)
{
    return name == device.name || names_pci_address(name, device.identity.placement.pci_address);
}

template <typename Predicate>
std::optional<DeviceIndex> first_device(const Host& host, Predicate matches)
{
    for (const auto& [index, device] : host.devices)
        if (matches(device.info))
            return index;
    return std::nullopt;
}

} // namespace

bool names_port(std::string_view name, const DeviceInfo& device, const Port& port)
{
    if (names_device(name, device) || (port.stack.netdev && port.stack.netdev->name == name))
        return true;
    if (std::ranges::any_of(port.stack.uppers, [&](const auto& upper) { return upper.netdev.name == name; }))
        return true;
    const size_t separator = name.find_last_of("/:");
    return separator != std::string_view::npos && names_device(name.substr(0, separator), device) &&
           parse_number<uint32_t>(name.substr(separator + 1)) == raw(port.number);
}

std::vector<Address> Host::find_devices(std::string_view name) const
{
    std::vector<Address> found;
    for (const auto& [index, device] : devices)
        if (names_device(name, device.info))
            found.push_back({index, std::nullopt});
    return found;
}

std::vector<Address> Host::find_ports(std::string_view name) const
{
    std::vector<Address> found;
    for (const auto& [index, device] : devices)
        for (const auto& [number, port] : device.ports)
            if (names_port(name, device.info, port))
                found.push_back({index, number});
    return found;
}

std::vector<Address> Host::all_counters() const
{
    std::vector<Address> all;
    for (const auto& [index, device] : devices)
        for (const auto& [scope, samples] : device.counters)
            all.push_back({index, scope});
    return all;
}

const CounterSamples* Host::find_counters(const Address& address) const
{
    const auto device = devices.find(address.device);
    if (device == devices.end())
        return nullptr;
    const auto samples = device->second.counters.find(address.port);
    return samples == device->second.counters.end() ? nullptr : &samples->second;
}

std::optional<DeviceIndex> Host::physical_function_of(const Identity& identity) const
{
    if (!identity.is_virtual_function())
        return std::nullopt;
    return first_device(*this, [&](const DeviceInfo& other) {
        return other.identity.placement.pci_address == identity.physical_function_address &&
               other.identity.sub_device_type.empty();
    });
}

std::optional<DeviceIndex> Host::parent_of(const Identity& identity) const
{
    if (identity.parent_name.empty())
        return std::nullopt;
    return first_device(*this, [&](const DeviceInfo& other) { return other.name == identity.parent_name; });
}

} // namespace rdmad
