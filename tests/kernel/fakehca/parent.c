// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What a device hangs below in sysfs, which is also where user space finds its driver. */

#include "fakehca.h"

#include <linux/pci.h>
#include <linux/platform_device.h>

/* A driver that is nothing but a name. */
struct named_driver {
	struct platform_driver platform;
	struct list_head node;
	char name[sizeof_field(struct fake_options, driver)];
};

static LIST_HEAD(drivers); /* under command_lock */
static struct device *default_parent; /* IPoIB's ethtool code needs every device to have one */

static int provide_driver(const char *name)
{
	struct named_driver *driver;
	int err;

	list_for_each_entry(driver, &drivers, node)
		if (!strcmp(driver->name, name))
			return 0;
	driver = kzalloc(sizeof(*driver), GFP_KERNEL);
	if (!driver)
		return -ENOMEM;
	strscpy(driver->name, name, sizeof(driver->name));
	driver->platform.driver.name = driver->name;
	err = platform_driver_register(&driver->platform);
	if (err)
		kfree(driver);
	else
		list_add(&driver->node, &drivers);
	return err;
}

static int create_parent(struct fake_dev *dev)
{
	struct platform_device *parent;
	int err = provide_driver(dev->options.driver);

	if (err)
		return err;
	parent = platform_device_register_simple(dev->options.driver, PLATFORM_DEVID_AUTO, NULL, 0);
	if (IS_ERR(parent))
		return PTR_ERR(parent);
	dev->own_parent = parent;
	dev->ib.dev.parent = get_device(&parent->dev);
	return 0;
}

int attach_parent(struct fake_dev *dev)
{
	if (*dev->options.driver)
		return *dev->options.pci ? -EINVAL : create_parent(dev);
	if (*dev->options.pci)
		dev->ib.dev.parent = bus_find_device_by_name(&pci_bus_type, NULL, dev->options.pci);
	else if (dev->sub_device_of)
		dev->ib.dev.parent = get_device(dev->sub_device_of->ib.dev.parent);
	else
		dev->ib.dev.parent = get_device(default_parent);
	return dev->ib.dev.parent ? 0 : -ENODEV;
}

void detach_parent(struct fake_dev *dev)
{
	put_device(dev->ib.dev.parent);
	platform_device_unregister(dev->own_parent);
}

int init_parents(void)
{
	default_parent = root_device_register("fakehca");
	return PTR_ERR_OR_ZERO(default_parent);
}

void exit_parents(void)
{
	struct named_driver *driver, *next;

	list_for_each_entry_safe(driver, next, &drivers, node) {
		platform_driver_unregister(&driver->platform);
		kfree(driver);
	}
	root_device_unregister(default_parent);
}
