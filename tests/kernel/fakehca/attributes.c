// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What ib_core asks about a device and its ports. */

#include "fakehca.h"

#include <rdma/ib_mad.h>

static DECLARE_WAIT_QUEUE_HEAD(delay_changed);

/* Like a firmware command, sleeps uninterruptibly. Changing the delay ends the sleep. */
int ask_firmware(struct fake_port *port, struct fake_query *query)
{
	u32 us = READ_ONCE(query->delay_us);

	atomic_inc(&query->count);
	if (us) {
		atomic_inc(&port->waiting);
		wait_event_hrtimeout(delay_changed, READ_ONCE(query->delay_us) != us,
				     ns_to_ktime((u64)us * NSEC_PER_USEC));
		atomic_dec(&port->waiting);
	}
	return -(int)READ_ONCE(query->error);
}

void wake_delayed_queries(void)
{
	wake_up_all(&delay_changed);
}

static int fake_query_device(struct ib_device *ib, struct ib_device_attr *attr,
			     struct ib_udata *udata)
{
	u16 fw[3] = {};

	sscanf(to_fake(dev, ib)->options.fw, "%hu.%hu.%hu", &fw[0], &fw[1], &fw[2]);
	*attr = (struct ib_device_attr){
		.fw_ver = (u64)fw[0] << 32 | (u64)fw[1] << 16 | fw[2],
		.sys_image_guid = ib->node_guid, .max_pkeys = to_fake(dev, ib)->ports->pkey_len,
		.device_cap_flags = IB_DEVICE_PORT_ACTIVE_EVENT | IB_DEVICE_SYS_IMAGE_GUID,
		.kernel_cap_flags = IBK_LOCAL_DMA_LKEY, .max_mr_size = U64_MAX,
		.max_qp = SZ_64K, .max_cq = SZ_64K, .max_mr = SZ_64K, .max_pd = SZ_64K,
		.max_ah = SZ_64K, .max_qp_wr = SZ_16K, .max_cqe = SZ_64K,
		.max_send_sge = 16, .max_recv_sge = 16, .page_size_cap = PAGE_SIZE,
	};
	return 0;
}

static int fake_modify_device(struct ib_device *ib, int mask, struct ib_device_modify *change)
{
	if (mask != IB_DEVICE_MODIFY_NODE_DESC)
		return -EOPNOTSUPP;
	memcpy(ib->node_desc, change->node_desc, sizeof(ib->node_desc));
	return 0;
}

static int fake_query_port(struct ib_device *ib, u32 num, struct ib_port_attr *attr)
{
	struct fake_port *port = port_of(ib, num);
	int err = ask_firmware(port, &port->port_query);

	*attr = (struct ib_port_attr){
		.state = port->state, .phys_state = port->phys, .port_cap_flags = port->cap_flags,
		.lid = port->lid, .sm_lid = port->sm_lid, .lmc = port->lmc,
		.active_width = BIT(port->width), .active_speed = BIT(port->speed),
		.gid_tbl_len = port->gid_len, .pkey_tbl_len = port->pkey_len,
		.ip_gids = port->link == LINK_ROCE, .max_msg_sz = SZ_1G, .max_vl_num = 1,
		.max_mtu = IB_MTU_4096, .active_mtu = IB_MTU_4096,
	};
	return err;
}

static int fake_modify_port(struct ib_device *ib, u32 num, int mask, struct ib_port_modify *change)
{
	u32 *flags = &port_of(ib, num)->cap_flags;

	*flags = (*flags | change->set_port_cap_mask) & ~change->clr_port_cap_mask;
	return 0;
}

static int fake_get_port_immutable(struct ib_device *ib, u32 num, struct ib_port_immutable *fixed)
{
	static const u32 caps[] = {
		[LINK_IB] = RDMA_CORE_PORT_IBA_IB,
		[LINK_ROCE] = RDMA_CORE_PORT_IBA_ROCE | RDMA_CORE_PORT_IBA_ROCE_UDP_ENCAP,
		[LINK_RAW] = RDMA_CORE_PORT_RAW_PACKET,
		[LINK_IWARP] = RDMA_CORE_PORT_IWARP,
		[LINK_EFA] = 0,
		[LINK_SMI] = RDMA_CORE_CAP_IB_MAD | RDMA_CORE_CAP_IB_SMI,
	};
	struct fake_port *port = port_of(ib, num);

	fixed->gid_tbl_len = port->gid_len;
	fixed->pkey_tbl_len = port->pkey_len;
	fixed->core_cap_flags = caps[port->link];
	if (num > U8_MAX) /* restrack has 8 bits for the port of a QP1 */
		fixed->core_cap_flags &= ~(RDMA_CORE_CAP_IB_MAD | RDMA_CORE_CAP_IB_CM);
	fixed->max_mad_size = fixed->core_cap_flags & RDMA_CORE_CAP_IB_MAD ? IB_MGMT_MAD_SIZE : 0;
	return 0;
}

static enum rdma_link_layer fake_get_link_layer(struct ib_device *ib, u32 num)
{
	struct fake_port *port = port_of(ib, num);

	if (port->link == LINK_EFA)
		return IB_LINK_LAYER_UNSPECIFIED;
	return is_ethernet(port) ? IB_LINK_LAYER_ETHERNET : IB_LINK_LAYER_INFINIBAND;
}

static int fake_query_gid(struct ib_device *ib, u32 num, int index, union ib_gid *gid)
{
	*gid = port_of(ib, num)->gids[index];
	return 0;
}

static int fake_query_pkey(struct ib_device *ib, u32 num, u16 index, u16 *pkey)
{
	if (index >= port_of(ib, num)->pkey_len)
		return -EINVAL;
	*pkey = port_of(ib, num)->pkeys[index];
	return 0;
}

static void fake_get_dev_fw_str(struct ib_device *ib, char *str)
{
	strscpy(str, to_fake(dev, ib)->options.fw, IB_FW_VERSION_NAME_MAX);
}

#define CONSTANT_ATTR(name, text) \
	static ssize_t name##_show(struct device *d, struct device_attribute *a, char *buf) \
	{ return sysfs_emit(buf, text "\n"); } \
	static DEVICE_ATTR_RO(name)
CONSTANT_ATTR(hca_type, "fakehca");
CONSTANT_ATTR(board_id, "FAKE_0000000001");
CONSTANT_ATTR(hw_rev, "0x0");

static struct attribute *fake_attrs[] = {
	&dev_attr_hca_type.attr, &dev_attr_board_id.attr, &dev_attr_hw_rev.attr, NULL
};
static const struct attribute_group fake_group = { .attrs = fake_attrs };

const struct ib_device_ops attribute_ops = {
	.device_group = &fake_group,
	OP(query_device), OP(modify_device), OP(query_port), OP(modify_port), OP(query_gid),
	OP(query_pkey), OP(get_port_immutable), OP(get_link_layer), OP(get_dev_fw_str),
};
