// SPDX-License-Identifier: GPL-2.0 OR MIT
/* hw_counters/ of ports and devices, optional counters, and per-QP counter sets. */

#include "fakehca.h"

/* A subset of mlx5's names. ib_core wants the optional ones last. */
static const struct rdma_stat_desc mlx5_descs[] = {
	{ "rx_write_requests" }, { "rx_read_requests" }, { "rx_atomic_requests" },
	{ "out_of_buffer" }, { "out_of_sequence" }, { "duplicate_request" },
	{ "rnr_nak_retry_err" }, { "packet_seq_err" }, { "implied_nak_seq_err" },
	{ "local_ack_timeout_err" }, { "resp_cqe_error" }, { "req_cqe_error" },
	{ "roce_adp_retrans" }, { "rp_cnp_ignored" }, { "rp_cnp_handled" },
	{ "np_ecn_marked_roce_packets" }, { "np_cnp_sent" }, { "rx_icrc_encapsulated" },
	{ "cc_rx_ce_pkts", IB_STAT_FLAG_OPTIONAL }, { "cc_rx_cnp_pkts", IB_STAT_FLAG_OPTIONAL },
	{ "cc_tx_cnp_pkts", IB_STAT_FLAG_OPTIONAL },
};

static const struct rdma_stat_desc efa_descs[] = {
	{ "tx_bytes" }, { "tx_pkts" }, { "rx_bytes" }, { "rx_pkts" }, { "rx_drops" },
};

static const struct rdma_stat_desc device_descs[DEVICE_HW_COUNT] = {
	{ "submitted_cmds" }, { "completed_cmds" }, { "cmds_err" }, { "no_completion_cmds" },
	{ "keep_alive_rcvd" },
};

/* One for each receive context, as in hfi1: more than fit in a STAT_GET reply. */
static struct rdma_stat_desc huge_descs[HW_MAX];
static char huge_names[HW_MAX][sizeof("RcvHdrOvr255")];

static const struct hw_set {
	const struct rdma_stat_desc *descs;
	int count, fixed;
} hw_sets[] = {
	[HW_PLAIN] = { mlx5_descs, ARRAY_SIZE(mlx5_descs) - 3, ARRAY_SIZE(mlx5_descs) - 3 },
	[HW_OPTIONAL] = { mlx5_descs, ARRAY_SIZE(mlx5_descs), ARRAY_SIZE(mlx5_descs) - 3 },
	[HW_EFA] = { efa_descs, ARRAY_SIZE(efa_descs), ARRAY_SIZE(efa_descs) },
	[HW_HUGE] = { huge_descs, HW_MAX, HW_MAX },
};

static atomic_t last_counter_id;

void name_hw_counters(void)
{
	for (int i = 0; i < HW_MAX; i++) {
		snprintf(huge_names[i], sizeof(huge_names[i]), "RcvHdrOvr%d", i);
		huge_descs[i].name = huge_names[i];
	}
}

static const struct hw_set *hw_set_of(struct ib_device *ib)
{
	return &hw_sets[to_fake(dev, ib)->options.hw];
}

static struct rdma_hw_stats *fake_alloc_hw_device_stats(struct ib_device *ib)
{
	return rdma_alloc_hw_stats_struct(device_descs, DEVICE_HW_COUNT,
					  RDMA_HW_STATS_DEFAULT_LIFESPAN);
}

static struct rdma_hw_stats *fake_alloc_hw_port_stats(struct ib_device *ib, u32 num)
{
	const struct hw_set *set = hw_set_of(ib);
	struct rdma_hw_stats *stats =
		rdma_alloc_hw_stats_struct(set->descs, set->count, RDMA_HW_STATS_DEFAULT_LIFESPAN);

	if (stats)
		bitmap_set(stats->is_disabled, set->fixed, set->count - set->fixed);
	return stats;
}

/* As in mlx5, a query for one fixed counter skips the optional ones, which defeats `lifespan`. */
static int fake_get_hw_stats(struct ib_device *ib, struct rdma_hw_stats *stats, u32 num, int index)
{
	int fixed = hw_set_of(ib)->fixed;
	int count = num && index > 0 && index < fixed ? fixed : stats->num_counters;
	struct fake_port *port = port_of(ib, num ?: 1);
	int err = ask_firmware(port, &port->hw_query);

	if (err)
		return err;
	memcpy(stats->value, num ? port->hw : port->device_hw, count * sizeof(u64));
	return count;
}

static int fake_modify_hw_stat(struct ib_device *ib, u32 num, unsigned int index, bool enable)
{
	struct fake_port *port = port_of(ib, num);
	int err = ask_firmware(port, &port->hw_query);

	if (!err)
		port->hw[index] = 0; /* mlx5 makes a new flow counter each time */
	return err;
}

static struct rdma_hw_stats *fake_counter_alloc_stats(struct rdma_counter *counter)
{
	return fake_alloc_hw_port_stats(counter->device, counter->port);
}

static int fake_counter_update_stats(struct rdma_counter *counter)
{
	struct fake_port *port = port_of(counter->device, counter->port);
	int err = ask_firmware(port, &port->hw_query);

	if (!err)
		memcpy(counter->stats->value, port->qp_hw, counter->stats->num_counters * sizeof(u64));
	return err;
}

static int fake_counter_bind_qp(struct rdma_counter *counter, struct ib_qp *qp)
{
	counter->id = counter->id ?: atomic_inc_return(&last_counter_id);
	qp->counter = counter;
	return 0;
}

static int fake_counter_unbind_qp(struct ib_qp *qp)
{
	qp->counter = NULL;
	return 0;
}

static int fake_counter_dealloc(struct rdma_counter *counter)
{
	return 0;
}

void set_hw_counter_ops(struct fake_dev *dev)
{
	static const struct ib_device_ops port_ops = {
		OP(alloc_hw_port_stats), OP(get_hw_stats), OP(modify_hw_stat),
		OP(counter_alloc_stats), OP(counter_update_stats), OP(counter_bind_qp),
		OP(counter_unbind_qp), OP(counter_dealloc),
	};
	static const struct ib_device_ops device_ops = { OP(alloc_hw_device_stats), OP(get_hw_stats) };

	if (dev->options.hw != HW_NONE)
		ib_set_device_ops(&dev->ib, &port_ops);
	if (dev->options.device_hw)
		ib_set_device_ops(&dev->ib, &device_ops);
}

int parse_hw_counter(struct fake_dev *dev, struct fake_port *port, const char *word)
{
	const struct hw_set *set = hw_set_of(&dev->ib);

	for (int i = 0; i < set->count; i++)
		TRY(parse_counter(word, set->descs[i].name, &port->hw[i]), 0);
	for (int i = 0; i < set->fixed && strstarts(word, "qp."); i++)
		TRY(parse_counter(word + 3, set->descs[i].name, &port->qp_hw[i]), 0);
	for (int i = 0; i < DEVICE_HW_COUNT && dev->options.device_hw; i++)
		TRY(parse_counter(word, device_descs[i].name, &port->device_hw[i]), 0);
	return -ENOKEY;
}
