"""GID tables and the choice of a GID, in a tree."""

import pytest
from gi.repository import GLib

from harness.api import PORT, codes
from harness.client import refused
from harness.tree import LINK_LOCAL_GID, ROCE_V1

PORT_NAME = "mlx5_0/1"


def test_every_valid_entry_keeps_its_index(tree, serve):
    port = tree.add_roce("mlx5_0", "eth0").port()
    port.clear_gid(0)
    port.set_gid(3, "192.0.2.1", netdev="eth0")
    port.set_gid(10, "2001:db8::1", ROCE_V1, "eth0")
    port.set_gid(11, "2001:db8::2", gid_type=None, netdev="eth0")
    serve().wait_for_gids(
        PORT_NAME,
        (1, LINK_LOCAL_GID, "roce-v2", "eth0"),
        (3, "::ffff:192.0.2.1", "roce-v2", "eth0"),
        (10, "2001:db8::1", "roce-v1", "eth0"),
        (11, "2001:db8::2", "unknown", "eth0"),
    )


def test_unused_infiniband_slots_that_hold_the_prefix_are_left_out(tree, serve):
    tree.add_infiniband("mlx5_0").port().set_gid(1, "fe80::", ROCE_V1)
    mirror = serve()
    mirror.wait_for_gids(PORT_NAME, (0, "fe80::2:c903:0:101", "ib", ""))
    mirror.wait_for(PORT_NAME, PreferredGidIndex=0)


def test_iwarp_is_not_taken_for_roce_v1(tree, serve):
    with tree.new_device("irdma0", "ice", node_type="4: RNIC") as device:
        tree.add_netdev("eth0", device.function)
        device.add_port(1, "Ethernet").set_gid(0, "200:0:2::", ROCE_V1, "eth0")
    mirror = serve()
    mirror.wait_for("irdma0", Protocol="iwarp")
    mirror.wait_for_gids("irdma0/1", (0, "200:0:2::", "iwarp", "eth0"))


def test_the_gid_moves_after_a_flap(tree, serve):
    port = tree.add_roce("mlx5_0", "eth0", ["192.0.2.1"]).port()
    mirror = serve()
    mirror.wait_for(PORT_NAME, PreferredGidIndex=3)
    entry = {"gid": "::ffff:192.0.2.1", "gid_type": "roce-v2", "netdev": "eth0"}
    port.set_gid(4, "192.0.2.1", netdev="eth0")
    mirror.expect(("gid-added", {"gid_index": 4, **entry}))
    port.clear_gid(3)
    mirror.expect(
        ("gid-removed", {"gid_index": 3, "gid": entry["gid"]}),
        ("preferred-gid-changed", {"old": 3, "new": 4, "old_gid": entry["gid"], "new_gid": entry["gid"]}),
    )
    mirror.wait_for(PORT_NAME, PreferredGidIndex=4)


def test_an_active_port_is_not_ready_before_it_has_an_address(tree, serve, client):
    port = tree.add_roce("mlx5_0", "eth0").port()
    mirror = serve()
    mirror.wait_for(PORT_NAME, State="active", Ready=False, PreferredGidIndex=1)
    assert client.select_gid(PORT_NAME, family="ipv4")["index"] == -1

    port.set_gid(3, "192.0.2.1", netdev="eth0")
    mirror.expect(("gid-added", {"gid_index": 3}), ("port-ready", {"new": True}))
    assert client.select_gid(PORT_NAME, family="ipv4")["index"] == 3


def test_the_settings_can_make_link_local_enough(tree, serve):
    tree.add_roce("mlx5_0", "eth0")
    mirror = serve()
    mirror.daemon.reload(LinkLocalIsReady="yes")
    mirror.expect(("port-ready", {"new": True}))


def test_a_port_without_gids(tree, serve, client):
    with tree.new_device("mlx5_0") as device:
        device.add_port(1, "Ethernet", slots=0)
    serve().wait_for(PORT_NAME, Gids=[], PreferredGidIndex=-1, Ready=False)
    choice = client.select_gid(PORT_NAME)
    assert choice["index"] == -1 and choice["reason"] and "gid" not in choice


def test_a_unique_local_address_is_chosen_although_nccl_would_not(tree, serve, client):
    tree.add_roce("mlx5_0", "eth0", ["fd00::1"])
    serve().wait_for(PORT_NAME, PreferredGidIndex=3, Ready=True)
    choice = client.select_gid(PORT_NAME)
    assert (choice["gid"], choice["link_local"], choice["nccl_index"], choice["ucx_index"]) == ("fd00::1", False, 0, 3)
    assert codes(choice["warnings"]) == ["nccl-differs"]


def test_the_same_address_on_an_overlay_and_on_the_bond_beneath(tree, serve, client):
    port = tree.add_roce("mlx5_0", "eth0").port()
    tree.add_bond("bond0", ["eth0"], active="eth0")
    tree.add_netdev("vxlan0", lowers=["bond0"])
    port.set_roce_address(2, "192.0.2.1", "vxlan0")
    port.set_roce_address(4, "192.0.2.1", "bond0")
    serve().wait_for(PORT_NAME, PreferredGidIndex=5)
    assert client.select_gid(PORT_NAME, netdev="vxlan0")["index"] == 3
    assert codes(client.select_gid(PORT_NAME)["warnings"]) == ["nccl-differs", "ucx-differs"]


@pytest.mark.parametrize("gid_filter, index", [
    ({}, 5),
    ({"family": "ipv6"}, 3),
    ({"type": "roce-v1"}, 4),
    ({"subnet": "198.51.100.0/24"}, 7),
    ({"subnet": "2001:db8::/32", "type": "roce-v1"}, 2),
    ({"subnet": "203.0.113.0/24"}, -1),
    ({"netdev": "eth1"}, -1),
])
def test_filters(tree, serve, client, gid_filter, index):
    tree.add_roce("mlx5_0", "eth0", ["2001:db8::1", "192.0.2.1", "198.51.100.1"])
    serve()
    choice = client.select_gid(PORT_NAME, **gid_filter)
    assert choice["index"] == index and choice["reason"]


@pytest.mark.parametrize("key, value", [
    ("family", GLib.Variant("s", "ipx")),
    ("family", GLib.Variant("u", 4)),
    ("type", GLib.Variant("s", "roce-v3")),
    ("subnet", GLib.Variant("s", "192.0.2.0/33")),
    ("subnet", GLib.Variant("s", "nonsense")),
    ("colour", GLib.Variant("s", "red")),
])
def test_a_bad_filter_is_refused(tree, serve, client, key, value):
    tree.add_roce("mlx5_0", "eth0")
    serve()
    with refused("InvalidArgs"):
        client.call(client.port_path(PORT_NAME), PORT, "SelectGid", "a{sv}", {key: value})
