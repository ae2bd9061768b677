// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Port state, the netdevs that Ethernet ports follow, and asynchronous events. */

#include "fakehca.h"

#include <linux/etherdevice.h>
#include <linux/nsproxy.h>

void dispatch_events(struct fake_dev *dev, u32 num, unsigned long events)
{
	unsigned int type;

	if (!dev->live)
		return;
	for_each_set_bit(type, &events, BITS_PER_LONG)
		ib_dispatch_event(&(struct ib_event){ .device = &dev->ib, .event = type,
			.element.port_num = type == IB_EVENT_DEVICE_FATAL ? 0 : num });
}

long set_state(struct fake_port *port, u32 state)
{
	if (state == port->state)
		return 0;
	port->state = state;
	port->phys = state != IB_PORT_DOWN ? IB_PORT_PHYS_STATE_LINK_UP :
		     is_ethernet(port) ? IB_PORT_PHYS_STATE_DISABLED : IB_PORT_PHYS_STATE_POLLING;
	return state == IB_PORT_ACTIVE ? BIT(IB_EVENT_PORT_ACTIVE) :
	       state == IB_PORT_ARMED ? 0 : BIT(IB_EVENT_PORT_ERR);
}

/* Attaches ndev (or none) and gives an Ethernet port its state. Needs RTNL. */
static long follow_netdev(struct fake_dev *dev, u32 num, struct net_device *ndev)
{
	bool up = ndev && netif_running(ndev) && netif_carrier_ok(ndev);
	struct fake_port *port = port_of(&dev->ib, num);
	int err = ib_device_set_netdev(&dev->ib, ndev, num);

	if (err)
		return err;
	port->ndev = ndev;
	if (ndev && port->link == LINK_IWARP)
		ether_addr_copy(port->gids[0].raw, ndev->dev_addr);
	return is_ethernet(port) ? set_state(port, up ? IB_PORT_ACTIVE : IB_PORT_DOWN) : 0;
}

static int netdev_changed(struct notifier_block *block, unsigned long event, void *info)
{
	struct net_device *ndev = netdev_notifier_info_to_dev(info);
	/* A move to another namespace also sends NETDEV_UNREGISTER, but stays registered. */
	bool gone = event == NETDEV_UNREGISTER && ndev->reg_state != NETREG_REGISTERED;
	struct fake_dev *dev;
	unsigned int num;

	if (gone || event == NETDEV_UP || event == NETDEV_DOWN || event == NETDEV_CHANGE)
		list_for_each_entry(dev, &fake_devices, node)
			rdma_for_each_port(&dev->ib, num)
				if (port_of(&dev->ib, num)->ndev == ndev)
					dispatch_events(dev, num, max(follow_netdev(dev, num, gone ? NULL : ndev), 0L));
	return NOTIFY_DONE;
}

struct notifier_block netdev_notifier = { .notifier_call = netdev_changed };

long set_netdev(struct fake_dev *dev, u32 num, const char *name)
{
	struct net_device *ndev;
	long events = -ENODEV;

	rtnl_lock();
	ndev = *name ? __dev_get_by_name(current->nsproxy->net_ns, name) : NULL;
	if ((ndev || !*name) && (dev->live || !device_is_registered(&dev->ib.dev)))
		events = follow_netdev(dev, num, ndev);
	rtnl_unlock();
	if (events >= 0 && ndev && dev->live && port_of(&dev->ib, num)->link == LINK_ROCE)
		rdma_roce_rescan_device(&dev->ib);
	return events;
}
