#pragma once

// The small vocabulary of the model. Enumerators that the kernel numbers keep its numbers.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace rdmad {

enum class DeviceIndex : uint32_t {};
enum class PortNumber : uint32_t {};
enum class NetdevIndex : uint32_t { unknown = UINT32_MAX };

// A port of a device, or the device itself.
using Scope = std::optional<PortNumber>;

template <typename Enum>
constexpr std::underlying_type_t<Enum> raw(Enum value)
{
    return static_cast<std::underlying_type_t<Enum>>(value);
}

struct Netdev {
    NetdevIndex index = NetdevIndex::unknown;
    std::string name;

    bool operator==(const Netdev&) const = default;
    // Whatever each is called.
    bool is(const Netdev& other) const
    {
        return index == other.index && (index != NetdevIndex::unknown || name == other.name);
    }
};

inline bool is_same_netdev(const std::optional<Netdev>& a, const std::optional<Netdev>& b)
{
    return a && b ? a->is(*b) : !a && !b;
}

enum class PortState : uint8_t { nop, down, init, armed, active, active_defer, unknown };
enum class PhysicalState : uint8_t {
    unknown,
    sleep,
    polling,
    disabled,
    training,
    link_up,
    error_recovery,
    phy_test,
    offline = 9,
    test = 11,
};
enum class NodeType : uint8_t { unknown, ca, ib_switch, router, rnic, usnic, usnic_udp, unspecified };
enum class LinkLayer : uint8_t { unknown, infiniband, ethernet };
enum class Protocol : uint8_t { unknown, ib, opa, roce, iwarp, usnic };
enum class Speed : uint8_t { unknown, sdr, ddr, qdr, fdr10, fdr, edr, hdr, ndr, xdr };
enum class GidType : uint8_t { unknown, ib, roce_v1, roce_v2, iwarp };
enum class NetnsMode : uint8_t { unknown, shared, exclusive };
enum class HealthLevel : uint8_t { unused, ok, unknown, warning, critical };

// The spellings of the bus API.
const char* name_of(PortState value);
const char* name_of(PhysicalState value);
const char* name_of(NodeType value);
const char* name_of(LinkLayer value);
const char* name_of(Protocol value);
const char* name_of(Speed value);
const char* name_of(GidType value);
const char* name_of(NetnsMode value);
const char* name_of(HealthLevel value);

// The first enumerator from zero to `last` with this spelling.
template <typename Enum>
std::optional<Enum> from_name(std::string_view name, Enum last)
{
    for (unsigned value = 0; value <= raw(last); ++value)
        if (name == name_of(static_cast<Enum>(value)))
            return static_cast<Enum>(value);
    return std::nullopt;
}

// ACTIVE_DEFER is an active link that is retraining.
constexpr bool is_active(PortState state)
{
    return state == PortState::active || state == PortState::active_defer;
}

constexpr bool awaits_subnet_manager(PortState state)
{
    return state == PortState::init || state == PortState::armed;
}

// As sysfs writes GUIDs and subnet prefixes.
std::string format_guid(uint64_t guid);

} // namespace rdmad
