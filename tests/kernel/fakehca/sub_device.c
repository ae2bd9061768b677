// SPDX-License-Identifier: GPL-2.0 OR MIT
/* SMI sub-devices, as on mlx5's multi-plane adapters. */

#include "fakehca.h"

#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 11, 0)

static struct ib_device *create_sub_device(struct fake_dev *parent, const char *name)
{
	struct fake_options options = { .links = { LINK_SMI }, .link_count = 1, .ports = 2 };
	struct fake_dev *dev;
	int err;

	/* ib_core's list of sub-devices only holds one. */
	list_for_each_entry(dev, &fake_devices, node)
		if (dev->sub_device_of == parent)
			return ERR_PTR(-EEXIST);
	dev = create_device(&options, parent);
	if (IS_ERR(dev))
		return ERR_CAST(dev);
	dev->ib.type = RDMA_DEVICE_TYPE_SMI;
	err = register_device(dev, name, (char *[]){ NULL });
	return err ? ERR_PTR(err) : &dev->ib;
}

static struct ib_device *fake_add_sub_dev(struct ib_device *parent, enum rdma_nl_dev_type type,
					  const char *name)
{
	guard(mutex)(&command_lock);
	return create_sub_device(to_fake(dev, parent), name);
}

static void fake_del_sub_dev(struct ib_device *ib)
{
	guard(mutex)(&command_lock);
	del_device(to_fake(dev, ib));
}

const struct ib_device_ops sub_device_ops = { OP(add_sub_dev), OP(del_sub_dev) };

/* These two go through ib_core, which calls back without command_lock. */
int add_sub_device(struct fake_dev *parent, const char *name)
{
	int err;

	if (!ib_device_try_get(&parent->ib))
		return -EBUSY;
	mutex_unlock(&command_lock);
	err = ib_add_sub_device(&parent->ib, RDMA_DEVICE_TYPE_SMI, name);
	ib_device_put(&parent->ib);
	mutex_lock(&command_lock);
	return err;
}

int del_sub_device(struct fake_dev *dev)
{
	int err;

	if (!dev->live || !ib_device_try_get(&dev->ib))
		return -EBUSY;
	mutex_unlock(&command_lock);
	err = ib_del_sub_device_and_put(&dev->ib);
	mutex_lock(&command_lock);
	return err;
}

#else

const struct ib_device_ops sub_device_ops = {};

int add_sub_device(struct fake_dev *parent, const char *name)
{
	return -EOPNOTSUPP;
}

int del_sub_device(struct fake_dev *dev)
{
	return -EOPNOTSUPP;
}

#endif
