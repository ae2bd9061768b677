// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Enough verbs for ib_mad, IPoIB and libibverbs. Only MADs are ever delivered. */

#include "fakehca.h"

#include <rdma/ib_sa.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 11, 0)
#define create_cq_context ib_udata
#else
#define create_cq_context uverbs_attr_bundle
#endif

struct fake_wr { struct list_head node; struct ib_wc wc; struct ib_sge sge; };
struct fake_cq { struct ib_cq ib; struct list_head done; bool armed; };
struct fake_qp { struct ib_qp ib; struct list_head posted; enum ib_qp_state state; };
struct fake_ah { struct ib_ah ib; u32 dlid; };
struct fake_pd { struct ib_pd ib; };
struct fake_ucontext { struct ib_ucontext ib; };

static DEFINE_SPINLOCK(queue_lock); /* every QP and CQ */
static atomic_t last_qp_number = ATOMIC_INIT(1);

/* The completion handlers of ib_mad and IPoIB only schedule work, so queue_lock may be held. */
static void complete_wr(struct ib_cq *ib, struct fake_wr *wr, enum ib_wc_status status)
{
	struct fake_cq *cq = to_fake(cq, ib);

	wr->wc.status = status;
	list_move_tail(&wr->node, &cq->done);
	if (cq->armed && ib->comp_handler) {
		cq->armed = false;
		ib->comp_handler(ib, ib->cq_context);
	}
}

static void flush_receives(struct fake_qp *qp)
{
	struct fake_wr *wr, *next;

	list_for_each_entry_safe(wr, next, &qp->posted, node)
		complete_wr(qp->ib.recv_cq, wr, IB_WC_WR_FLUSH_ERR);
}

static void free_wrs(struct list_head *list)
{
	struct fake_wr *wr, *next;

	list_for_each_entry_safe(wr, next, list, node)
		kfree(wr);
	INIT_LIST_HEAD(list);
}

static struct fake_wr *new_wr(struct ib_qp *qp, u64 id, enum ib_wc_opcode opcode)
{
	struct fake_wr *wr = kzalloc(sizeof(*wr), GFP_ATOMIC);

	if (wr) {
		INIT_LIST_HEAD(&wr->node);
		wr->wc = (struct ib_wc){ .wr_id = id, .qp = qp, .opcode = opcode, .port_num = qp->port };
	}
	return wr;
}

/* The subnet administrator grants every multicast join, which is what gives IPoIB its carrier. */
static void answer_as_sa(struct ib_sa_mad *mad)
{
	static const u8 qkey_mlid_mtu[] = { 0, 0, 0x0b, 0x1b, 0xc0, 0, IB_SA_EQ << 6 | IB_MTU_2048 };
	u8 *method = &mad->mad_hdr.method;

	*method = *method == IB_MGMT_METHOD_SET ? IB_MGMT_METHOD_GET_RESP : *method | IB_MGMT_METHOD_RESP;
	if (be16_to_cpu(mad->mad_hdr.attr_id) == IB_SA_ATTR_MC_MEMBER_REC)
		memcpy(mad->data + 2 * sizeof(union ib_gid), qkey_mlid_mtu, sizeof(qkey_mlid_mtu));
	else
		mad->mad_hdr.status = cpu_to_be16(IB_MGMT_MAD_STATUS_UNSUPPORTED_METHOD_ATTRIB);
}

/* A port's QP1 reaches itself and the SA. With no DMA device, addresses are kernel pointers. */
static void deliver_mad(struct fake_qp *qp, const struct ib_send_wr *send)
{
	struct fake_wr *wr = list_first_entry_or_null(&qp->posted, struct fake_wr, node);
	const struct ib_mad_hdr *hdr = (void *)(uintptr_t)send->sg_list[0].addr;
	struct fake_port *port = port_of(qp->ib.device, qp->ib.port);
	u32 dlid = to_fake(ah, ud_wr(send)->ah)->dlid, length = sizeof(struct ib_grh);
	bool to_sa = hdr->mgmt_class == IB_MGMT_CLASS_SUBN_ADM && dlid == port->sm_lid;
	u8 *buffer;

	if (!wr || !dlid || port->state != IB_PORT_ACTIVE || (!to_sa && dlid != port->lid))
		return;
	buffer = (u8 *)(uintptr_t)wr->sge.addr;
	for (struct ib_sge *sge = send->sg_list; sge < send->sg_list + send->num_sge; sge++) {
		if (sge->length > wr->sge.length - length)
			return;
		memcpy(buffer + length, (void *)(uintptr_t)sge->addr, sge->length);
		length += sge->length;
	}
	if (to_sa)
		answer_as_sa((void *)buffer + sizeof(struct ib_grh));
	wr->wc.byte_len = length;
	wr->wc.slid = dlid;
	wr->wc.src_qp = 1;
	complete_wr(qp->ib.recv_cq, wr, IB_WC_SUCCESS);
}

static int fake_post_send(struct ib_qp *ib, const struct ib_send_wr *send,
			  const struct ib_send_wr **bad)
{
	struct fake_qp *qp = to_fake(qp, ib);
	struct fake_wr *wr;
	unsigned long irq;

	spin_lock_irqsave(&queue_lock, irq);
	for (; send && (wr = new_wr(ib, send->wr_id, IB_WC_SEND)); send = send->next) {
		complete_wr(ib->send_cq, wr, qp->state == IB_QPS_ERR ? IB_WC_WR_FLUSH_ERR : IB_WC_SUCCESS);
		if (ib->qp_type == IB_QPT_GSI)
			deliver_mad(qp, send);
	}
	spin_unlock_irqrestore(&queue_lock, irq);
	*bad = send;
	return send ? -ENOMEM : 0;
}

static int fake_post_recv(struct ib_qp *ib, const struct ib_recv_wr *recv,
			  const struct ib_recv_wr **bad)
{
	struct fake_qp *qp = to_fake(qp, ib);
	struct fake_wr *wr;
	unsigned long irq;

	spin_lock_irqsave(&queue_lock, irq);
	for (; recv && (wr = new_wr(ib, recv->wr_id, IB_WC_RECV)); recv = recv->next) {
		if (recv->num_sge)
			wr->sge = recv->sg_list[0];
		list_add_tail(&wr->node, &qp->posted);
	}
	if (qp->state == IB_QPS_ERR)
		flush_receives(qp);
	spin_unlock_irqrestore(&queue_lock, irq);
	*bad = recv;
	return recv ? -ENOMEM : 0;
}

static int fake_poll_cq(struct ib_cq *ib, int limit, struct ib_wc *wc)
{
	struct list_head *done = &to_fake(cq, ib)->done;
	struct fake_wr *wr;
	unsigned long irq;
	int count = 0;

	spin_lock_irqsave(&queue_lock, irq);
	while (count < limit && (wr = list_first_entry_or_null(done, struct fake_wr, node))) {
		wc[count++] = wr->wc;
		list_del(&wr->node);
		kfree(wr);
	}
	spin_unlock_irqrestore(&queue_lock, irq);
	return count;
}

static int fake_req_notify_cq(struct ib_cq *ib, enum ib_cq_notify_flags flags)
{
	struct fake_cq *cq = to_fake(cq, ib);
	unsigned long irq;
	bool missed;

	spin_lock_irqsave(&queue_lock, irq);
	cq->armed = true;
	missed = flags & IB_CQ_REPORT_MISSED_EVENTS && !list_empty(&cq->done);
	spin_unlock_irqrestore(&queue_lock, irq);
	return missed;
}

static int fake_create_cq(struct ib_cq *ib, const struct ib_cq_init_attr *attr,
			  struct create_cq_context *context)
{
	INIT_LIST_HEAD(&to_fake(cq, ib)->done);
	ib->cqe = attr->cqe;
	return 0;
}

static int fake_destroy_cq(struct ib_cq *ib, struct ib_udata *udata)
{
	free_wrs(&to_fake(cq, ib)->done);
	return 0;
}

static int fake_create_qp(struct ib_qp *ib, struct ib_qp_init_attr *attr, struct ib_udata *udata)
{
	INIT_LIST_HEAD(&to_fake(qp, ib)->posted);
	ib->qp_num = attr->qp_type <= IB_QPT_GSI ? attr->qp_type : atomic_inc_return(&last_qp_number);
	return 0;
}

static int fake_modify_qp(struct ib_qp *ib, struct ib_qp_attr *attr, int mask, struct ib_udata *udata)
{
	struct fake_qp *qp = to_fake(qp, ib);
	unsigned long irq;

	spin_lock_irqsave(&queue_lock, irq);
	if (mask & IB_QP_STATE)
		qp->state = attr->qp_state;
	if (qp->state == IB_QPS_ERR)
		flush_receives(qp);
	else if (qp->state == IB_QPS_RESET)
		free_wrs(&qp->posted);
	spin_unlock_irqrestore(&queue_lock, irq);
	return 0;
}

static int fake_query_qp(struct ib_qp *ib, struct ib_qp_attr *attr, int mask,
			 struct ib_qp_init_attr *init)
{
	*attr = (struct ib_qp_attr){ .qp_state = to_fake(qp, ib)->state, .port_num = ib->port };
	*init = (struct ib_qp_init_attr){ .qp_type = ib->qp_type };
	return 0;
}

static int fake_destroy_qp(struct ib_qp *ib, struct ib_udata *udata)
{
	return fake_modify_qp(ib, &(struct ib_qp_attr){ IB_QPS_RESET }, IB_QP_STATE, NULL);
}

static int fake_create_ah(struct ib_ah *ib, struct rdma_ah_init_attr *attr, struct ib_udata *udata)
{
	to_fake(ah, ib)->dlid = rdma_ah_get_dlid(attr->ah_attr);
	return 0;
}

static int fake_query_ah(struct ib_ah *ib, struct rdma_ah_attr *attr)
{
	*attr = (struct rdma_ah_attr){ .type = ib->type };
	rdma_ah_set_dlid(attr, to_fake(ah, ib)->dlid);
	return 0;
}

static struct ib_mr *fake_get_dma_mr(struct ib_pd *pd, int access)
{
	return kzalloc(sizeof(struct ib_mr), GFP_KERNEL) ?: ERR_PTR(-ENOMEM);
}

static struct ib_mr *fake_reg_user_mr(struct ib_pd *pd, u64 start, u64 length, u64 iova, int access,
				      struct ib_udata *udata)
{
	return fake_get_dma_mr(pd, access);
}

static int fake_dereg_mr(struct ib_mr *mr, struct ib_udata *udata) { kfree(mr); return 0; }
static int accept_gid(const struct ib_gid_attr *attr, void **context) { return 0; }
static int accept_pd(struct ib_pd *pd, struct ib_udata *udata) { return 0; }
static int accept_ah(struct ib_ah *ah, u32 flags) { return 0; }
static int accept_mcast(struct ib_qp *qp, union ib_gid *gid, u16 lid) { return 0; }
static int accept_ucontext(struct ib_ucontext *context, struct ib_udata *udata) { return 0; }
static void forget_ucontext(struct ib_ucontext *context) { }

const struct ib_device_ops verbs_ops = {
	/* libibverbs' ipathverbs provider at ABI 1 needs no driver data, so it can open us. */
	.owner = THIS_MODULE, .driver_id = RDMA_DRIVER_QIB, .uverbs_abi_ver = 1,
	OP(create_cq), OP(destroy_cq), OP(poll_cq), OP(req_notify_cq), OP(create_qp), OP(modify_qp),
	OP(query_qp), OP(destroy_qp), OP(post_send), OP(post_recv), OP(create_ah), OP(query_ah),
	OP(get_dma_mr), OP(reg_user_mr), OP(dereg_mr),
	.add_gid = accept_gid, .del_gid = accept_gid, .alloc_pd = accept_pd, .dealloc_pd = accept_pd,
	.destroy_ah = accept_ah, .attach_mcast = accept_mcast, .detach_mcast = accept_mcast,
	.alloc_ucontext = accept_ucontext, .dealloc_ucontext = forget_ucontext,
	.disassociate_ucontext = forget_ucontext,
	INIT_RDMA_OBJ_SIZE(ib_ah, fake_ah, ib), INIT_RDMA_OBJ_SIZE(ib_cq, fake_cq, ib),
	INIT_RDMA_OBJ_SIZE(ib_pd, fake_pd, ib), INIT_RDMA_OBJ_SIZE(ib_qp, fake_qp, ib),
	INIT_RDMA_OBJ_SIZE(ib_ucontext, fake_ucontext, ib),
};
