/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Simulated HCAs under the real ib_core. For tests in a throwaway guest only; see README.md. */
#ifndef FAKEHCA_H
#define FAKEHCA_H

#define pr_fmt(fmt) "fakehca: " fmt

#include <linux/rtnetlink.h>
#include <linux/version.h>
#include <rdma/ib_verbs.h>

enum { LINK_IB, LINK_ROCE, LINK_RAW, LINK_IWARP, LINK_EFA, LINK_SMI };
enum { PMA_NONE, PMA_BASIC, PMA_NOIETF, PMA_EXT };
enum { HW_NONE, HW_PLAIN, HW_OPTIONAL, HW_EFA, HW_HUGE };
enum { PMA_COUNT = 21, HW_MAX = 256, DEVICE_HW_COUNT = 5 };

/* One kind of firmware query: how it misbehaves and how often it was made. */
struct fake_query {
	u32 delay_us, error;
	atomic_t count;
};

/* Plain values are read unlocked: a query racing a command may see half of the command. */
struct fake_port {
	u32 link, gid_len, pkey_len;
	u32 state, phys, lid, sm_lid, lmc, width, speed, cap_flags, pma_status;
	u64 pma[PMA_COUNT], hw[HW_MAX], qp_hw[HW_MAX];
	u64 device_hw[DEVICE_HW_COUNT]; /* the first port's are the device's */
	struct fake_query pma_query, hw_query, port_query;
	atomic_t waiting;
	union ib_gid *gids;
	u16 *pkeys;
	struct net_device *ndev; /* under RTNL; ib_core holds the reference */
};

/* What is fixed at registration. */
struct fake_options {
	u32 links[4], link_count; /* of the first ports; the last one repeats */
	u32 ports, is_switch, gid_len, pkey_len, pma, hw, device_hw;
	u64 guid;
	char fw[IB_FW_VERSION_NAME_MAX];
	char pci[16], driver[32];
};

struct fake_dev {
	struct ib_device ib;
	struct list_head node;
	bool live; /* registered and not being deleted */
	struct fake_options options;
	struct fake_port *ports;
	struct platform_device *own_parent;
	struct fake_dev *sub_device_of;
};

#define to_fake(kind, ptr) container_of(ptr, struct fake_##kind, ib)
#define OP(name) .name = fake_##name

static inline struct fake_port *port_of(struct ib_device *ib, u32 num)
{
	return &to_fake(dev, ib)->ports[num - rdma_start_port(ib)];
}

static inline bool is_ethernet(const struct fake_port *port)
{
	return port->link == LINK_ROCE || port->link == LINK_RAW || port->link == LINK_IWARP;
}

/* attributes.c */
extern const struct ib_device_ops attribute_ops;
int ask_firmware(struct fake_port *port, struct fake_query *query);
void wake_delayed_queries(void);

/* command.c */
extern struct mutex command_lock;
int run_command(int argc, char **argv);

/* device.c; the list and .live change under both command_lock and RTNL */
extern struct list_head fake_devices;
struct fake_dev *find_device(const char *name);
struct fake_dev *create_device(const struct fake_options *options, struct fake_dev *sub_device_of);
int register_device(struct fake_dev *dev, const char *name, char **settings);
int del_device(struct fake_dev *dev);

/* hw_counters.c */
void name_hw_counters(void);
void set_hw_counter_ops(struct fake_dev *dev);
int parse_hw_counter(struct fake_dev *dev, struct fake_port *port, const char *word);

/* link.c; events are masks of BIT(enum ib_event_type) */
extern struct notifier_block netdev_notifier;
void dispatch_events(struct fake_dev *dev, u32 num, unsigned long events);
long set_state(struct fake_port *port, u32 state);
long set_netdev(struct fake_dev *dev, u32 num, const char *name);

/* notify.c */
int send_notification(struct fake_dev *dev, struct fake_port *port, u8 type);

/* parent.c */
int init_parents(void);
void exit_parents(void);
int attach_parent(struct fake_dev *dev);
void detach_parent(struct fake_dev *dev);

/* parse.c; the parse_ functions give -ENOKEY for a word with another key, else 0 or an error */
const char *value_of(const char *word, const char *key);
int parse_text(const char *word, const char *key, char *out, size_t size);
int parse_number(const char *word, const char *key, u32 low, u32 high, u32 *out);
int parse_choice(const char *word, const char *key, const char *const *names, u32 *out);
int parse_counter(const char *word, const char *name, u64 *out);

#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })
/* Returns from the caller once a parser knows the key; on success, with `result`. */
#define TRY(parse, result) \
	do { int err_ = (parse); if (err_ != -ENOKEY) return err_ ?: (long)(result); } while (0)

/* pma.c */
extern const struct ib_device_ops pma_ops;
int parse_pma_counter(struct fake_port *port, const char *word);

/* port_settings.c */
int set_ports(struct fake_dev *dev, u32 first, u32 last, char **words);

/* sub_device.c */
extern const struct ib_device_ops sub_device_ops;
int add_sub_device(struct fake_dev *parent, const char *name);
int del_sub_device(struct fake_dev *dev);

/* verbs.c */
extern const struct ib_device_ops verbs_ops;

#endif
