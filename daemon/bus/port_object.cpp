#include "bus/port_object.hpp"

#include "base/text.hpp"
#include "model/gid_choice.hpp"

#include <fmt/core.h>

namespace rdmad::bus {
namespace {

void add_criterion(GidFilter& filter, const std::string& key, const std::string& value)
{
    const auto require = [&](bool valid, const char* wanted) {
        if (!valid)
            throw make_error(errors::invalid_args,
                             fmt::format("The {} \"{}\" is not {}", key, printable(value), wanted));
    };
    if (key == "family") {
        require(value == "ipv4" || value == "ipv6", "ipv4 or ipv6");
        filter.ipv4 = value == "ipv4";
    } else if (key == "type") {
        filter.type = from_name(value, GidType::iwarp);
        require(filter.type.has_value(), "ib, roce-v1, roce-v2, iwarp or unknown");
    } else if (key == "netdev") {
        filter.netdev = value;
    } else if (key == "subnet") {
        filter.subnet = Subnet::parse(value);
        require(filter.subnet.has_value(), "an address and a prefix length, such as 10.1.0.0/16");
    } else {
        throw make_error(
            errors::invalid_args,
            fmt::format("The filter \"{}\" is not family, type, netdev or subnet", printable(key)));
    }
}

GidFilter parse_filter(const Dictionary& criteria)
{
    GidFilter filter;
    for (const auto& [key, variant] : criteria) {
        check_length(key);
        if (!variant.containsValueOfType<std::string>())
            throw make_error(errors::invalid_args,
                             fmt::format("The filter \"{}\" must be a string", printable(key)));
        const auto value = variant.get<std::string>();
        check_length(value);
        add_criterion(filter, key, value);
    }
    return filter;
}

} // namespace

PortObject::PortObject(Backend& backend, DeviceIndex device, const Port& port)
    : Exported(backend, path_of({device, port.number})), device_(device), port_(port)
{
    registerAdaptor();
}

std::string PortObject::SubnetPrefix()
{
    const auto& prefix = status().subnet_prefix;
    return prefix ? format_guid(*prefix) : "";
}

Dictionary PortObject::Bond()
{
    const auto& bond = port_.stack.bond;
    if (!bond)
        return {};
    Record record{{"index", raw(bond->netdev.index)},
                  {"name", bond->netdev.name},
                  {"members", bond->members},
                  {"members_up", bond->members_up}};
    if (!bond->active_member.empty())
        record.emplace_back("active_member", bond->active_member);
    return to_dictionary(record);
}

PortObject::Uppers PortObject::UpperNetdevs()
{
    Uppers uppers;
    for (const UpperNetdev& upper : port_.stack.uppers) {
        Dictionary extras;
        if (!upper.kind.empty())
            extras.emplace("kind", sdbus::Variant{upper.kind});
        if (upper.pkey)
            extras.emplace("pkey", sdbus::Variant{*upper.pkey});
        uppers.emplace_back(raw(upper.netdev.index), upper.netdev.name, std::move(extras));
    }
    return uppers;
}

Dictionary PortObject::SelectGid(const Dictionary& filter)
{
    const GidChoice choice = explain_gid_choice(port_, parse_filter(filter));
    Record record{{"index", choice.entry ? static_cast<int32_t>(choice.entry->index) : -1},
                  {"reason", choice.reason},
                  {"nccl_index", static_cast<int32_t>(choice.nccl_index)},
                  {"ucx_index", static_cast<int32_t>(choice.ucx_index)}};
    if (const auto& entry = choice.entry) {
        record.insert(record.end(), {{"gid", entry->gid.text()},
                                     {"type", std::string{name_of(entry->type)}},
                                     {"link_local", is_link_local(port_, *entry)}});
        if (entry->netdev)
            record.emplace_back("netdev", entry->netdev->name);
        if (entry->netdev && entry->netdev->index != rdmad::NetdevIndex::unknown)
            record.emplace_back("netdev_index", raw(entry->netdev->index));
    }
    Dictionary answer = to_dictionary(record);
    answer.emplace("warnings", sdbus::Variant{to_findings(choice.warnings)});
    return answer;
}

void PortObject::changed_from(const Port& before)
{
    const PortStatus& was = before.status;
    const PortStatus& is = status();
    const Netdev old_netdev = before.stack.netdev.value_or(Netdev{});
    Changes changes;
    changes.compare("State", was.state, is.state);
    changes.compare("PhysicalState", was.physical_state, is.physical_state);
    changes.compare("LinkLayer", was.link_layer, is.link_layer);
    changes.compare("RateMbps", was.mbps(), is.mbps());
    changes.compare("WidthLanes", was.lanes(), is.lanes());
    changes.compare("Speed", was.speed(), is.speed());
    changes.compare("MtuBytes", before.mtu, port_.mtu);
    changes.compare("Lid", was.lid, is.lid);
    changes.compare("SmLid", was.sm_lid, is.sm_lid);
    changes.compare("Lmc", was.lmc, is.lmc);
    changes.compare("SubnetPrefix", was.subnet_prefix, is.subnet_prefix);
    changes.compare("PKeys", before.pkeys, port_.pkeys);
    changes.compare("NetdevIndex", raw(old_netdev.index), NetdevIndex());
    changes.compare("NetdevName", old_netdev.name, NetdevName());
    changes.compare("Bond", before.stack.bond, port_.stack.bond);
    changes.compare("UpperNetdevs", before.stack.uppers, port_.stack.uppers);
    changes.compare("Gids", before.gids, port_.gids);
    changes.compare("PreferredGidIndex", before.preferred_gid, port_.preferred_gid);
    changes.compare("Ready", before.ready, port_.ready);
    changes.compare("LinkDowns", before.link_downs, port_.link_downs);
    changes.compare("Expected", before.expected, port_.expected);
    changes.compare("Health", before.health.level, port_.health.level);
    changes.compare("HealthReasons", before.health.reasons, port_.health.reasons);
    emit(changes);
}

} // namespace rdmad::bus
