// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The commands `add`, `set` and `del`. */

#include "fakehca.h"

DEFINE_MUTEX(command_lock);

/* "link=KIND[,KIND...]" */
static int parse_links(const char *word, struct fake_options *options)
{
	char text[32], *rest = text, *kind;
	int err = parse_text(word, "link", text, sizeof(text));

	if (err)
		return err;
	options->link_count = 0;
	while ((kind = strsep(&rest, ","))) {
		int link = match_string(NAMES("ib", "roce", "raw", "iwarp", "efa"), -1, kind);

		if (link < 0 || options->link_count == ARRAY_SIZE(options->links))
			return -EINVAL;
		options->links[options->link_count++] = link;
	}
	return 0;
}

static int parse_option(const char *word, struct fake_options *options)
{
	const char *guid = value_of(word, "guid");

	TRY(parse_links(word, options), 0);
	TRY(parse_choice(word, "switch", NAMES("no", "yes"), &options->is_switch), 0);
	TRY(parse_choice(word, "pma", NAMES("none", "basic", "noietf", "ext"), &options->pma), 0);
	TRY(parse_choice(word, "hw", NAMES("none", "plain", "optional", "efa", "huge"),
			 &options->hw), 0);
	TRY(parse_choice(word, "device_hw", NAMES("no", "yes"), &options->device_hw), 0);
	TRY(parse_number(word, "ports", 1, 1024, &options->ports), 0);
	TRY(parse_number(word, "gids", 1, 1024, &options->gid_len), 0);
	TRY(parse_number(word, "pkeys", 1, 1024, &options->pkey_len), 0);
	TRY(parse_text(word, "fw", options->fw, sizeof(options->fw)), 0);
	TRY(parse_text(word, "pci", options->pci, sizeof(options->pci)), 0);
	TRY(parse_text(word, "driver", options->driver, sizeof(options->driver)), 0);
	if (guid)
		return kstrtou64(guid, 16, &options->guid) ? -EINVAL : 0;
	return -ENOKEY;
}

static int add_command(const char *name, char **words)
{
	struct fake_options options = {
		.link_count = 1, .ports = 1, .gid_len = 16, .pma = PMA_EXT, .hw = HW_OPTIONAL,
		.fw = "1.0.0",
	};
	const char *parent = words[0] && !words[1] ? value_of(words[0], "parent") : NULL;
	struct fake_dev *dev;

	if (strlen(name) >= IB_DEVICE_NAME_MAX || strpbrk(name, "/%"))
		return -EINVAL;
	if (parent) {
		dev = find_device(parent);
		return dev ? add_sub_device(dev, name) : -ENODEV;
	}
	for (char **word = words; *word; word++) {
		int err = parse_option(*word, &options);

		if (!err)
			**word = '\0';
		else if (err != -ENOKEY)
			return err;
	}
	if (options.is_switch) {
		options.ports = 1;
		options.hw = HW_NONE;
		options.device_hw = false;
	}
	dev = create_device(&options, NULL);
	return PTR_ERR_OR_ZERO(dev) ?: register_device(dev, name, words);
}

static int set_command(char *target, char **words)
{
	struct fake_dev *dev = find_device(strsep(&target, "/"));
	u32 num;

	if (!dev)
		return -ENODEV;
	if (!target)
		return set_ports(dev, rdma_start_port(&dev->ib), rdma_end_port(&dev->ib), words);
	if (kstrtou32(target, 10, &num) || !rdma_is_port_valid(&dev->ib, num))
		return -EINVAL;
	return set_ports(dev, num, num, words);
}

static int del_command(const char *name)
{
	struct fake_dev *dev = find_device(name);

	if (!dev)
		return -ENODEV;
	return dev->sub_device_of ? del_sub_device(dev) : del_device(dev);
}

/* Needs command_lock. */
int run_command(int argc, char **argv)
{
	if (!argc || *argv[0] == '#')
		return 0;
	if (argc >= 2 && !strcmp(argv[0], "add"))
		return add_command(argv[1], argv + 2);
	if (argc >= 2 && !strcmp(argv[0], "set"))
		return set_command(argv[1], argv + 2);
	if (argc == 2 && !strcmp(argv[0], "del"))
		return del_command(argv[1]);
	return -EINVAL;
}
