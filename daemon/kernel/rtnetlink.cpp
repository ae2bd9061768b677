#include "kernel/rtnetlink.hpp"

#include <linux/if.h>
#include <linux/if_arp.h>
#include <linux/if_link.h>
#include <linux/rtnetlink.h>

namespace rdmad::kernel {
namespace {

// On other kinds, such as veth, IFLA_LINK names a peer.
bool stands_on_its_link(std::string_view kind)
{
    constexpr auto kinds = std::to_array<std::string_view>(
        {"vlan", "macvlan", "macvtap", "ipvlan", "ipvtap", "macsec", "ipoib"});
    return std::ranges::find(kinds, kind) != kinds.end();
}

std::optional<NetdevIndex> other_netdev(const Attributes& attributes, int type, NetdevIndex self)
{
    const auto index = attributes.get<NetdevIndex>(type);
    return index == self || index == NetdevIndex{0} ? std::nullopt : index;
}

Link parse_link(const ifinfomsg& header, const Attributes& attributes)
{
    const auto index = static_cast<NetdevIndex>(header.ifi_index);
    const Attributes info = attributes.nested(IFLA_LINKINFO);
    const Attributes data = info.nested(IFLA_INFO_DATA);
    const bool lower_is_foreign = attributes.find(IFLA_LINK_NETNSID).has_value();
    Link link{
        .netdev = {index, attributes.text(IFLA_IFNAME)},
        .kind = info.text(IFLA_INFO_KIND),
        .admin_up = (header.ifi_flags & IFF_UP) != 0,
        .carrier = (header.ifi_flags & IFF_LOWER_UP) != 0,
        .carrier_downs = attributes.get<uint32_t>(IFLA_CARRIER_DOWN_COUNT),
        .master = other_netdev(attributes, IFLA_MASTER, index),
    };

    if (!lower_is_foreign && stands_on_its_link(link.kind))
        link.lower = other_netdev(attributes, IFLA_LINK, index);
    else if (!lower_is_foreign && link.kind == "vxlan")
        link.lower = other_netdev(data, IFLA_VXLAN_LINK, index);

    if (link.kind == "bond") {
        link.active_member = other_netdev(data, IFLA_BOND_ACTIVE_SLAVE, index);
    } else if (header.ifi_type == ARPHRD_INFINIBAND) {
        link.pkey = data.get<uint16_t>(IFLA_IPOIB_PKEY);
        if (!lower_is_foreign && !other_netdev(attributes, IFLA_LINK, index))
            link.port_guid = ipoib_port_guid(attributes.find(IFLA_ADDRESS).value_or(Bytes{}));
    }
    return link;
}

} // namespace

std::optional<LinkNotice> parse_link_notice(const NetlinkMessage& message)
{
    if (message.type == RTM_NEWADDR || message.type == RTM_DELADDR) {
        const auto header = load<ifaddrmsg>(message.payload);
        if (!header)
            return std::nullopt;
        return LinkNotice{LinkNotice::Kind::addresses_changed,
                          {.netdev = {static_cast<NetdevIndex>(header->ifa_index)}}};
    }
    // Bridges send the same types, with their own family, about their ports.
    const auto header = load<ifinfomsg>(message.payload);
    if ((message.type != RTM_NEWLINK && message.type != RTM_DELLINK) || !header ||
        header->ifi_family != AF_UNSPEC)
        return std::nullopt;
    return LinkNotice{message.type == RTM_NEWLINK ? LinkNotice::Kind::changed : LinkNotice::Kind::removed,
                      parse_link(*header, Attributes{message.payload.subspan(sizeof *header)})};
}

std::vector<Link> dump_links()
{
    std::vector<Link> links;
    NetlinkSocket{NETLINK_ROUTE}.exchange(NetlinkRequest{RTM_GETLINK, NetlinkRequest::Form::dump}
                                              .header(ifinfomsg{})
                                              .put(IFLA_EXT_MASK, RTEXT_FILTER_SKIP_STATS),
                                          [&](const NetlinkMessage& reply) {
                                              if (auto notice = parse_link_notice(reply))
                                                  links.push_back(std::move(notice->link));
                                          });
    return links;
}

std::vector<Gid> dump_addresses(NetdevIndex netdev, bool ipv4)
{
    // Makes the kernel honour the index in the request.
    NetlinkSocket socket{NETLINK_ROUTE};
    const int on = 1;
    setsockopt(socket.fd(), SOL_NETLINK, NETLINK_GET_STRICT_CHK, &on, sizeof on);

    std::vector<Gid> addresses;
    const uint8_t family = ipv4 ? AF_INET : AF_INET6;
    socket.exchange(NetlinkRequest{RTM_GETADDR, NetlinkRequest::Form::dump}.header(
                        ifaddrmsg{.ifa_family = family, .ifa_index = raw(netdev)}),
                    [&](const NetlinkMessage& reply) {
                        const auto header = load<ifaddrmsg>(reply.payload);
                        if (!header || header->ifa_index != raw(netdev))
                            return;
                        const Attributes attributes{reply.payload.subspan(sizeof *header)};
                        for (const int type : {IFA_ADDRESS, IFA_LOCAL})
                            if (const auto gid = Gid::from_address(attributes.find(type).value_or(Bytes{})))
                                addresses.push_back(*gid);
                    });
    return addresses;
}

} // namespace rdmad::kernel
