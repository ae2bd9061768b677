#include "model/types.hpp"

#include <initializer_list>

#include <fmt/core.h>

namespace rdmad {
namespace {

template <typename Enum>
const char* pick(Enum value, std::initializer_list<const char*> names)
{
    return raw(value) < names.size() ? std::data(names)[raw(value)] : "unknown";
}

} // namespace

const char* name_of(PortState value)
{
    return pick(value, {"nop", "down", "init", "armed", "active", "active-defer"});
}

const char* name_of(PhysicalState value)
{
    return pick(value, {"unknown", "sleep", "polling", "disabled", "training", "link-up", "error-recovery",
                        "phy-test", "unknown", "offline", "unknown", "test"});
}

const char* name_of(NodeType value)
{
    return pick(value, {"unknown", "ca", "switch", "router", "rnic", "usnic", "usnic-udp", "unspecified"});
}

const char* name_of(LinkLayer value)
{
    return pick(value, {"unknown", "infiniband", "ethernet"});
}

const char* name_of(Protocol value)
{
    return pick(value, {"unknown", "ib", "opa", "roce", "iwarp", "usnic"});
}

const char* name_of(Speed value)
{
    return pick(value, {"unknown", "sdr", "ddr", "qdr", "fdr10", "fdr", "edr", "hdr", "ndr", "xdr"});
}

const char* name_of(GidType value)
{
    return pick(value, {"unknown", "ib", "roce-v1", "roce-v2", "iwarp"});
}

const char* name_of(NetnsMode value)
{
    return pick(value, {"unknown", "shared", "exclusive"});
}

const char* name_of(HealthLevel value)
{
    return pick(value, {"unused", "ok", "unknown", "warning", "critical"});
}

std::string format_guid(uint64_t guid)
{
    return fmt::format("{:04x}:{:04x}:{:04x}:{:04x}", guid >> 48, (guid >> 32) & 0xffff,
                       (guid >> 16) & 0xffff, guid & 0xffff);
}

} // namespace rdmad
