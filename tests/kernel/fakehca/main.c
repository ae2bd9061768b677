// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The module, and its control file /sys/kernel/debug/fakehca. */

#include "fakehca.h"

#include <linux/debugfs.h>
#include <linux/module.h>

static struct dentry *control;

static ssize_t control_write(struct file *file, const char __user *user, size_t size, loff_t *pos)
{
	char *text = size <= SZ_1M ? memdup_user_nul(user, size) : ERR_PTR(-E2BIG);
	char *rest = text, *line, **argv;
	int argc, err = 0;

	if (IS_ERR(text))
		return PTR_ERR(text);
	while (!err && (line = strsep(&rest, "\n"))) {
		argv = argv_split(GFP_KERNEL, line, &argc);
		if (!argv) {
			err = -ENOMEM;
			break;
		}
		mutex_lock(&command_lock);
		err = run_command(argc, argv);
		mutex_unlock(&command_lock);
		argv_free(argv);
		if (err)
			pr_info("%pe: %.200s\n", ERR_PTR(err), line);
	}
	kfree(text);
	return err ?: size;
}

static int control_show(struct seq_file *out, void *unused)
{
	struct fake_dev *dev;
	unsigned int num;

	mutex_lock(&command_lock);
	list_for_each_entry(dev, &fake_devices, node)
		rdma_for_each_port(&dev->ib, num) {
			struct fake_port *port = port_of(&dev->ib, num);

			seq_printf(out, "%s/%u pma=%u hw=%u port=%u waiting=%u\n",
				   dev_name(&dev->ib.dev), num, atomic_read(&port->pma_query.count),
				   atomic_read(&port->hw_query.count),
				   atomic_read(&port->port_query.count), atomic_read(&port->waiting));
		}
	mutex_unlock(&command_lock);
	return 0;
}

static int control_open(struct inode *inode, struct file *file)
{
	return single_open(file, control_show, NULL);
}

static const struct file_operations control_fops = {
	.owner = THIS_MODULE, .open = control_open, .read = seq_read, .write = control_write,
	.llseek = seq_lseek, .release = single_release,
};

static int __init fake_init(void)
{
	int err = init_parents();

	if (err)
		return err;
	name_hw_counters();
	err = register_netdevice_notifier(&netdev_notifier);
	if (err)
		exit_parents();
	else
		control = debugfs_create_file("fakehca", 0600, NULL, NULL, &control_fops);
	return err;
}

static void __exit fake_exit(void)
{
	debugfs_remove(control);
	mutex_lock(&command_lock);
	while (!list_empty(&fake_devices))
		del_device(list_first_entry(&fake_devices, struct fake_dev, node));
	mutex_unlock(&command_lock);
	unregister_netdevice_notifier(&netdev_notifier);
	exit_parents();
}

module_init(fake_init);
module_exit(fake_exit);
MODULE_DESCRIPTION("Simulated RDMA devices, for tests only");
MODULE_LICENSE("Dual MIT/GPL");
