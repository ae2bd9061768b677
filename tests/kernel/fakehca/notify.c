// SPDX-License-Identifier: GPL-2.0 OR MIT
/* nldev notifications of any type, as a later kernel might send them. */
#include "fakehca.h"

#include <net/netlink.h>
#include <rdma/rdma_netlink.h>

/* Linux 6.1 lacks the names. */
enum { GROUP_NOTIFY = 4, COMMAND_MONITOR = 28, ATTR_EVENT_TYPE = 102, EVENT_NETDEV_RENAME = 5 };

int send_notification(struct fake_dev *dev, struct fake_port *port, u8 type)
{
	struct sk_buff *skb = nlmsg_new(NLMSG_DEFAULT_SIZE, GFP_KERNEL);
	struct nlmsghdr *header;

	if (!skb)
		return -ENOMEM;
	/* It all fits, so nothing here can fail. */
	header = nlmsg_put(skb, 0, 0, RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, COMMAND_MONITOR), 0, 0);
	if (type != EVENT_NETDEV_RENAME) {
		nla_put_u32(skb, RDMA_NLDEV_ATTR_DEV_INDEX, dev->ib.index);
		nla_put_string(skb, RDMA_NLDEV_ATTR_DEV_NAME, dev_name(&dev->ib.dev));
	} else if (port->ndev) {
		nla_put_u32(skb, RDMA_NLDEV_ATTR_NDEV_INDEX, port->ndev->ifindex);
		nla_put_string(skb, RDMA_NLDEV_ATTR_NDEV_NAME, port->ndev->name);
	}
	nla_put_u8(skb, ATTR_EVENT_TYPE, type);
	nlmsg_end(skb, header);
	return rdma_nl_multicast(&init_net, skb, GROUP_NOTIFY, GFP_KERNEL);
}
