// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The life of a device. Everything here needs command_lock. */

#include "fakehca.h"

#include <rdma/ib_mad.h>

LIST_HEAD(fake_devices);

struct fake_dev *find_device(const char *name)
{
	struct fake_dev *dev;

	list_for_each_entry(dev, &fake_devices, node)
		if (!strcmp(dev_name(&dev->ib.dev), name))
			return dev;
	return NULL;
}

static int init_port(struct fake_dev *dev, u32 position)
{
	const struct fake_options *options = &dev->options;
	struct fake_port *port = &dev->ports[position];
	u32 link = options->links[min(position, options->link_count - 1)];
	static u32 lids_given;

	if (link == LINK_IB && position >= 254)
		return -EINVAL;
	port->link = link;
	port->gid_len = link == LINK_RAW ? 0 : link >= LINK_IWARP ? 1 : options->gid_len;
	port->pkey_len = link == LINK_IWARP ? 0 : options->pkey_len ?: link == LINK_IB ? 16 : 1;
	port->gids = kcalloc(port->gid_len, sizeof(*port->gids), GFP_KERNEL);
	port->pkeys = kcalloc(port->pkey_len, sizeof(*port->pkeys), GFP_KERNEL);
	if (!port->gids || !port->pkeys)
		return -ENOMEM;
	if (port->pkey_len)
		port->pkeys[0] = IB_DEFAULT_PKEY_FULL;
	port->width = ilog2(IB_WIDTH_4X);
	port->speed = ilog2(IB_SPEED_EDR);
	set_state(port, is_ethernet(port) ? IB_PORT_DOWN : IB_PORT_ACTIVE);
	if (is_ethernet(port))
		return 0;

	for (u32 i = 0; i < port->gid_len; i++) /* unused entries carry the prefix too */
		port->gids[i].global.subnet_prefix = cpu_to_be64(0xfe80ULL << 48);
	port->gids[0].global.interface_id = cpu_to_be64(be64_to_cpu(dev->ib.node_guid) + position);
	if (link == LINK_IB) {
		port->sm_lid = 1;
		port->lid = 2 + lids_given++ % 0xbffe;
	}
	return 0;
}

static int create_ports(struct fake_dev *dev)
{
	int err = 0;

	dev->ports = kvcalloc(dev->options.ports, sizeof(*dev->ports), GFP_KERNEL);
	if (!dev->ports)
		return -ENOMEM;
	for (u32 i = 0; i < dev->options.ports && !err; i++)
		err = init_port(dev, i);
	return err;
}

static void free_device(struct fake_dev *dev)
{
	rtnl_lock();
	list_del(&dev->node);
	rtnl_unlock();
	for (u32 i = 0; dev->ports && i < dev->ib.phys_port_cnt; i++) {
		kfree(dev->ports[i].gids);
		kfree(dev->ports[i].pkeys);
	}
	kvfree(dev->ports);
	detach_parent(dev);
	ib_dealloc_device(&dev->ib);
}

static void set_live(struct fake_dev *dev, bool live)
{
	rtnl_lock();
	dev->live = live;
	rtnl_unlock();
}

static u8 node_type_of(const struct fake_options *options)
{
	if (options->is_switch)
		return RDMA_NODE_IB_SWITCH;
	if (options->links[0] == LINK_IWARP)
		return RDMA_NODE_RNIC;
	return options->links[0] == LINK_EFA ? RDMA_NODE_UNSPECIFIED : RDMA_NODE_IB_CA;
}

struct fake_dev *create_device(const struct fake_options *options, struct fake_dev *sub_device_of)
{
	struct fake_dev *dev = ib_alloc_device(fake_dev, ib);
	static u64 serial;
	int err;

	if (!dev)
		return ERR_PTR(-ENOMEM);
	INIT_LIST_HEAD(&dev->node);
	dev->options = *options;
	dev->sub_device_of = sub_device_of;
	strscpy(dev->ib.node_desc, "fakehca", sizeof(dev->ib.node_desc));
	dev->ib.node_type = node_type_of(options);
	dev->ib.node_guid = cpu_to_be64(options->guid ?: 0x02fa4eULL << 40 | ++serial << 16);
	dev->ib.is_switch = options->is_switch;
	dev->ib.phys_port_cnt = options->ports;
	dev->ib.num_comp_vectors = 1;

	ib_set_device_ops(&dev->ib, &verbs_ops);
	ib_set_device_ops(&dev->ib, &attribute_ops);
	if (!sub_device_of)
		ib_set_device_ops(&dev->ib, &sub_device_ops);
	if (options->pma != PMA_NONE)
		ib_set_device_ops(&dev->ib, &pma_ops);
	set_hw_counter_ops(dev);

	err = attach_parent(dev) ?: create_ports(dev);
	if (err)
		free_device(dev);
	return err ? ERR_PTR(err) : dev;
}

/* Frees the device if it fails. */
int register_device(struct fake_dev *dev, const char *name, char **settings)
{
	int err;

	rtnl_lock();
	list_add_tail(&dev->node, &fake_devices);
	rtnl_unlock();
	err = set_ports(dev, rdma_start_port(&dev->ib), rdma_end_port(&dev->ib), settings) ?:
	      ib_register_device(&dev->ib, name, NULL);
	if (err)
		free_device(dev);
	else
		set_live(dev, true);
	return err;
}

/* Unregistering waits for delayed queries, so let other commands run and end them. */
int del_device(struct fake_dev *dev)
{
	if (!dev->live)
		return -EBUSY;
	set_live(dev, false);
	mutex_unlock(&command_lock);
	ib_unregister_device(&dev->ib);
	mutex_lock(&command_lock);
	free_device(dev);
	return 0;
}
