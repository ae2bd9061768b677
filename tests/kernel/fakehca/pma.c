// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The performance management agent, from which ib_core fills counters/. */

#include "fakehca.h"

#include <rdma/ib_pma.h>

/* In CounterSelect order; offset and width are bits within PortCounters. */
static const struct { const char *name; u16 offset, width; } pma_fields[PMA_COUNT] = {
	{ "symbol_error", 32, 16 }, { "link_error_recovery", 48, 8 }, { "link_downed", 56, 8 },
	{ "port_rcv_errors", 64, 16 }, { "port_rcv_remote_physical_errors", 80, 16 },
	{ "port_rcv_switch_relay_errors", 96, 16 }, { "port_xmit_discards", 112, 16 },
	{ "port_xmit_constraint_errors", 128, 8 }, { "port_rcv_constraint_errors", 136, 8 },
	{ "local_link_integrity_errors", 152, 4 }, { "excessive_buffer_overrun_errors", 156, 4 },
	{ "VL15_dropped", 176, 16 },
	{ "port_xmit_data", 192, 32 }, { "port_rcv_data", 224, 32 }, /* PMA_DATA */
	{ "port_xmit_packets", 256, 32 }, { "port_rcv_packets", 288, 32 },
	{ "unicast_xmit_packets" }, { "unicast_rcv_packets" },
	{ "multicast_xmit_packets" }, { "multicast_rcv_packets" },
	{ "port_xmit_wait", 320, 32 }, /* PMA_WAIT */
};

enum { PMA_DATA = 12, PMA_WAIT = 20 };

/* PortCounters saturate, as the IBA specification requires. */
static void fill_port_counters(struct fake_port *port, u8 *data, u32 clear)
{
	for (int i = 0; i < PMA_COUNT; i++) {
		u32 offset = pma_fields[i].offset, width = pma_fields[i].width;
		u64 value;

		if (clear & BIT(i))
			port->pma[i] = 0;
		value = min(port->pma[i], BIT_ULL(width) - 1);
		for (u32 bit = offset + width - 1; value; bit--, value >>= 1)
			data[bit / 8] |= (value & 1) << (7 - bit % 8);
	}
}

static void fill_port_counters_ext(struct fake_port *port, __be64 *data, u32 clear, int count)
{
	for (int i = 0; i < count; i++) {
		if (clear & BIT(i))
			port->pma[PMA_DATA + i] = 0;
		data[i] = cpu_to_be64(port->pma[PMA_DATA + i]);
	}
}

static int fake_process_mad(struct ib_device *ib, int flags, u32 num, const struct ib_wc *wc,
			    const struct ib_grh *grh, const struct ib_mad *in, struct ib_mad *out,
			    size_t *out_size, u16 *out_pkey_index)
{
	const struct ib_pma_portcounters *request = (void *)((struct ib_pma_mad *)in)->data;
	bool set = in->mad_hdr.method == IB_MGMT_METHOD_SET;
	u32 clear = set ? be16_to_cpu(request->counter_select) : 0;
	u32 pma = to_fake(dev, ib)->options.pma;
	struct fake_port *port = port_of(ib, num);
	u8 *data = ((struct ib_pma_mad *)out)->data;
	__be16 attr = in->mad_hdr.attr_id;

	if (in->mad_hdr.mgmt_class != IB_MGMT_CLASS_PERF_MGMT ||
	    (!set && in->mad_hdr.method != IB_MGMT_METHOD_GET))
		return IB_MAD_RESULT_SUCCESS; /* left to ib_mad's agents */
	if (ask_firmware(port, &port->pma_query))
		return IB_MAD_RESULT_FAILURE;

	*out = (struct ib_mad){ .mad_hdr = in->mad_hdr };
	out->mad_hdr.method = IB_MGMT_METHOD_GET_RESP;
	if (port->pma_status) {
		out->mad_hdr.status = cpu_to_be16(port->pma_status);
	} else if (attr == IB_PMA_CLASS_PORT_INFO) {
		*(struct ib_class_port_info *)data = (struct ib_class_port_info){
			.base_version = 1, .class_version = 1,
			.capability_mask = IB_PMA_CLASS_CAP_XMIT_WAIT |
				(pma == PMA_EXT ? IB_PMA_CLASS_CAP_EXT_WIDTH : 0) |
				(pma == PMA_NOIETF ? IB_PMA_CLASS_CAP_EXT_WIDTH_NOIETF : 0),
		};
	} else if (attr == IB_PMA_PORT_COUNTERS) {
		data[1] = request->port_select;
		/* reserved1 is CounterSelect2 */
		fill_port_counters(port, data, clear | (set && request->reserved1 & 1) << PMA_WAIT);
	} else if (attr == IB_PMA_PORT_COUNTERS_EXT && pma >= PMA_NOIETF) {
		data[1] = request->port_select;
		fill_port_counters_ext(port, (__be64 *)data + 1, clear, pma == PMA_EXT ? 8 : 4);
	} else {
		out->mad_hdr.status = cpu_to_be16(IB_MGMT_MAD_STATUS_UNSUPPORTED_METHOD_ATTRIB);
	}
	return IB_MAD_RESULT_SUCCESS | IB_MAD_RESULT_REPLY;
}

const struct ib_device_ops pma_ops = { OP(process_mad) };

int parse_pma_counter(struct fake_port *port, const char *word)
{
	for (int i = 0; i < PMA_COUNT; i++)
		TRY(parse_counter(word, pma_fields[i].name, &port->pma[i]), 0);
	return -ENOKEY;
}
