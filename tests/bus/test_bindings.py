"""Which netdevs belong to a port, in a tree."""

from harness.api import UNKNOWN_U32

BINDING = ("netdev-attached", "netdev-detached", "netdev-renamed")


def test_each_port_gets_the_netdev_of_its_dev_port(tree, serve):
    with tree.new_device("mlx4_0", "mlx4_core") as device:
        for number in 1, 2:
            device.add_port(number, "Ethernet")
    tree.add_netdev("eth0", device.function, dev_port=1)
    tree.add_netdev("eth1", device.function, dev_port=0)
    mirror = serve()
    mirror.wait_for("mlx4_0/1", NetdevName="eth1", NetdevIndex=3)
    mirror.wait_for("mlx4_0/2", NetdevName="eth0", NetdevIndex=2)


def test_a_software_device_names_its_netdev(tree, serve):
    for netdev in "eth0", "eth1":
        tree.add_netdev(netdev)
    with tree.new_device("rxe0", parent="eth0") as device:
        device.add_port(1, "Ethernet")
    with tree.new_device("rxe1") as device:
        device.add_port(1, "Ethernet").set_gid(0, "fe80::1", netdev="eth1")
    mirror = serve()
    mirror.wait_for("rxe0/1", NetdevName="eth0")
    mirror.wait_for("rxe1/1", NetdevName="eth1")


def test_a_netdev_comes_is_renamed_and_goes(tree, serve, client, authorised):
    with tree.new_device("mlx5_0", "mlx5_core") as device:
        device.add_port(1, "Ethernet")
    # Each edit takes several steps, which a poll could fall between.
    mirror = serve(PollInterval="off")
    netdev = tree.add_netdev("eth0", device.function)
    client.call_manager("Refresh")
    mirror.expect(("netdev-attached", {"port": 1, "netdev": "eth0", "netdev_index": 2}), among=BINDING)

    tree.rename_netdev(netdev, "uplink")
    client.call_manager("Refresh")
    mirror.expect(("netdev-renamed", {"old": "eth0", "new": "uplink", "netdev_index": 2}), among=BINDING)

    netdev.remove()
    client.call_manager("Refresh")
    mirror.expect(("netdev-detached", {"netdev": "uplink", "netdev_index": 2}), among=BINDING)
    mirror.wait_for("mlx5_0/1", NetdevName="", NetdevIndex=UNKNOWN_U32)


def test_the_bond_and_what_is_stacked_on_it(tree, serve, client):
    tree.add_roce("mlx5_0", "eth0")
    tree.add_roce("mlx5_1", "eth1")
    bond = tree.add_bond("bond0", ["eth0", "eth1"], active="eth1")
    tree.add_netdev("bond0.7", lowers=["bond0"])
    mirror = serve()

    expected = {"index": 4, "name": "bond0", "members": ["eth0", "eth1"], "members_up": 2, "active_member": "eth1"}
    port = mirror.wait_for("mlx5_0/1", NetdevName="eth0", Bond=expected)
    assert [(index, name) for index, name, _ in port["UpperNetdevs"]] == [(4, "bond0"), (5, "bond0.7")]
    assert client.find_ports("bond0.7") == [mirror.model.path(port) for port in ("mlx5_0/1", "mlx5_1/1")]

    bond.write({"bonding/active_slave": "eth0"})
    mirror.wait_for("mlx5_0/1", Bond={**expected, "active_member": "eth0"})


def test_ipoib_is_bound_by_the_guid_of_the_port(tree, serve):
    device = tree.add_infiniband("mlx5_0", states=("active", "active"))
    tree.add_ipoib("ib0", device, port=2, dev_port=0)
    mirror = serve()
    mirror.wait_for("mlx5_0/2", NetdevName="ib0")
    mirror.wait_for("mlx5_0/1", NetdevName="")


def test_a_pkey_child_is_an_upper_of_the_ipoib_parent(tree, serve, client):
    device = tree.add_infiniband("mlx5_0")
    tree.add_ipoib("child", device, iflink=3, pkey="0x8001")
    tree.add_ipoib("ib0", device)
    mirror = serve()
    ((index, name, extras),) = mirror.wait_for("mlx5_0/1", NetdevName="ib0")["UpperNetdevs"]
    assert (index, name, extras["pkey"]) == (2, "child", 0x8001)
    assert client.find_ports("child") == [mirror.model.path("mlx5_0/1")]
