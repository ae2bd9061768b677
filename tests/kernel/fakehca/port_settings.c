// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The settings of `add` and `set`. */

#include "fakehca.h"

#include <linux/inet.h>

/* Applies one setting. Gives the events it calls for, or an error. */
static long set_port(struct fake_dev *dev, u32 num, const char *word)
{
	static const u8 event_types[] = {
		IB_EVENT_PORT_ACTIVE, IB_EVENT_PORT_ERR, IB_EVENT_LID_CHANGE, IB_EVENT_SM_CHANGE,
		IB_EVENT_GID_CHANGE, IB_EVENT_PKEY_CHANGE, IB_EVENT_CLIENT_REREGISTER,
		IB_EVENT_DEVICE_FATAL,
	};
	struct fake_port *port = port_of(&dev->ib, num);
	union ib_gid gid;
	int start = 0;
	u32 n;

	TRY(parse_choice(word, "event", NAMES("port_active", "port_err", "lid_change", "sm_change",
		"gid_change", "pkey_change", "client_reregister", "device_fatal"), &n),
	    BIT(event_types[n]));
	TRY(parse_choice(word, "state", NAMES("down", "init", "armed", "active", "active_defer"), &n),
	    set_state(port, IB_PORT_DOWN + n));
	TRY(parse_choice(word, "phys", NAMES("unknown", "sleep", "polling", "disabled", "training",
					     "link_up", "recovery", "phy_test"), &port->phys), 0);
	TRY(parse_choice(word, "width", NAMES("1x", "4x", "8x", "12x", "2x", "invalid"),
			 &port->width), 0);
	TRY(parse_choice(word, "speed", NAMES("sdr", "ddr", "qdr", "fdr10", "fdr", "edr", "hdr", "ndr",
					      "xdr"), &port->speed), 0);
	TRY(parse_number(word, "lid", 0, U16_MAX, &port->lid), BIT(IB_EVENT_LID_CHANGE));
	TRY(parse_number(word, "lmc", 0, 7, &port->lmc), BIT(IB_EVENT_LID_CHANGE));
	TRY(parse_number(word, "sm_lid", 0, U16_MAX, &port->sm_lid), BIT(IB_EVENT_SM_CHANGE));
	TRY(parse_number(word, "pma_status", 0, U16_MAX, &port->pma_status), 0);
	TRY(parse_number(word, "pma_delay_us", 0, U32_MAX, &port->pma_query.delay_us), 0);
	TRY(parse_number(word, "hw_delay_us", 0, U32_MAX, &port->hw_query.delay_us), 0);
	TRY(parse_number(word, "port_delay_us", 0, U32_MAX, &port->port_query.delay_us), 0);
	TRY(parse_number(word, "pma_error", 0, EHWPOISON, &port->pma_query.error), 0);
	TRY(parse_number(word, "hw_error", 0, EHWPOISON, &port->hw_query.error), 0);
	TRY(parse_number(word, "port_error", 0, EHWPOISON, &port->port_query.error), 0);
	TRY(parse_number(word, "notify", 0, U8_MAX, &n), send_notification(dev, port, n));
	TRY(parse_pma_counter(port, word), 0);
	TRY(parse_hw_counter(dev, port, word), 0);

	if (value_of(word, "netdev"))
		return set_netdev(dev, num, value_of(word, "netdev"));
	if (sscanf(word, "pkey.%u=%n", &n, &start) == 1 && start && n < port->pkey_len)
		return kstrtou16(word + start, 0, &port->pkeys[n]) ? -EINVAL : BIT(IB_EVENT_PKEY_CHANGE);
	if (sscanf(word, "gid.%u=%n", &n, &start) == 1 && start && n < port->gid_len &&
	    port->link == LINK_IB && in6_pton(word + start, -1, gid.raw, -1, NULL)) {
		port->gids[n] = gid;
		return BIT(IB_EVENT_GID_CHANGE);
	}
	return -EINVAL;
}

/* A port's events follow all of its settings. Words already consumed are empty. */
int set_ports(struct fake_dev *dev, u32 first, u32 last, char **words)
{
	bool quiet = match_string((const char **)words, -1, "quiet") >= 0;
	long result = 0;

	for (u32 num = first; num <= last && result >= 0; num++) {
		unsigned long events = 0;

		for (char **word = words; *word && result >= 0; word++) {
			result = **word && strcmp(*word, "quiet") ? set_port(dev, num, *word) : 0;
			events |= max(result, 0L);
		}
		dispatch_events(dev, num, quiet ? 0 : events);
	}
	wake_delayed_queries();
	return min(result, 0L);
}
