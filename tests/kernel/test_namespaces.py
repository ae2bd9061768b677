"""Devices and netdevs in other network namespaces."""

from harness import guest
from harness.api import UNKNOWN_U32
from harness.guest import hca, ip, rdma
from harness.kernel_view import wait_until_equal_to_kernel
from harness.waiting import wait_until


def test_a_device_that_moves_out_is_removed_and_comes_back_added(exclusive_namespaces, serve):
    hca("add stays", "add moves driver=mlx5_core")
    ip("netns add container")
    mirror = serve()
    assert mirror.model.manager["NetnsMode"] == "exclusive"
    device = {"device": "moves", "device_index": mirror.model.devices["moves"]["Index"]}
    kinds = ("device-added", "device-removed")

    rdma("dev set moves netns container")
    mirror.expect(("device-removed", device), among=kinds)
    wait_until_equal_to_kernel(mirror)
    ip("netns delete container")
    mirror.expect(("device-added", device), among=kinds)

    hca("set moves lid=77")
    mirror.wait_for("moves/1", Lid=77)
    wait_until_equal_to_kernel(mirror)


def test_a_new_namespace_with_its_copies_of_the_devices_changes_nothing(serve):
    hca("add hca")
    mirror = serve()
    ip("netns add container", "netns delete container")
    hca("add marker")
    mirror.expect(("device-added", {"device": "marker"}), among=("device-added", "device-removed"))


def test_a_bound_netdev_that_moves_away_is_not_taken_for_a_local_one(serve, client):
    guest.add_dummies("eth0")
    index = guest.ifindex("eth0")
    hca("add hca link=roce netdev=eth0")
    mirror = serve()
    with mirror.daemon.paused():
        ip("netns add container", "link set eth0 netns container", f"link add name eth0 index {index} up type dummy")
    ip("link set eth0 up", "address add 192.0.2.1/24 dev eth0", namespace="container")

    def foreign_address():
        client.call_manager("Refresh")
        return [entry for entry in mirror.model.ports["hca/1"]["Gids"] if entry[1] == "::ffff:192.0.2.1"]

    entries = wait_until(foreign_address, "the address of the other namespace")
    assert all(entry[3:] == (UNKNOWN_U32, "eth0", {"foreign": True}) for entry in entries)
    mirror.wait_for("hca/1", NetdevName="", NetdevIndex=UNKNOWN_U32, PreferredGidIndex=-1, Ready=False)
    assert client.find_ports("eth0") == []


def test_a_foreign_gid_is_found_by_the_slow_resync_and_never_preferred(serve, client):
    guest.add_rxe("rxe0", "eth0")
    ip("netns add container", "link add link eth0 name pod netns container type macvlan")
    mirror = serve(ResyncInterval="500ms")
    ip("link set pod name eth0", "link set eth0 up", "address add 192.0.2.9/24 dev eth0", namespace="container")
    mirror.wait_event("gid-added", gid="::ffff:192.0.2.9", netdev="eth0", foreign=True)
    mirror.wait_for("rxe0/1", PreferredGidIndex=0, Ready=False, UpperNetdevs=[])
    assert client.select_gid("rxe0/1", netdev="eth0", family="ipv4")["index"] == -1
