"""GID tables under changes of addresses, VLANs and bonds."""

import re

import pytest

from harness import guest
from harness.guest import hca, ip
from harness.kernel_view import gid_text, sysfs_gids
from harness.process import run
from harness.waiting import wait_agree

# Soft-RoCE has 1024, and the lowest free one is always taken.
SLOTS_IN_USE = 64


def verbs_gids(port):
    """(index, GID, type) from `ibv_devinfo -v`."""
    output = run("ibv_devinfo", "-v", "-d", port.partition("/")[0]).stdout
    entries = re.findall(r"GID\[ *(\d+)\]:\s+([0-9a-f:.]+), RoCE (v\d)", output)
    return [(int(index), gid_text(gid), f"roce-{version}") for index, gid, version in entries]


def index_of(mirror, port, gid):
    return next(index for index, text, gid_type, _ in mirror.model.gids(port) if (text, gid_type) == (gid, "roce-v2"))


def test_addresses_come_and_go(serve, client):
    guest.add_rxe("rxe0", "eth0")
    mirror = serve()
    mirror.wait_for("rxe0/1", State="active", Ready=False, PreferredGidIndex=0)
    kinds = ("gid-added", "gid-removed", "port-ready", "preferred-gid-changed")
    first = {"gid": "::ffff:192.0.2.1", "gid_index": 1, "gid_type": "roce-v2", "netdev": "eth0"}

    ip("address add 192.0.2.1/24 dev eth0")
    mirror.expect(
        ("gid-added", first), ("port-ready", {"new": True}), ("preferred-gid-changed", {"old": 0, "new": 1}),
        among=kinds,
    )
    ip("address add 198.51.100.1/24 dev eth0")
    mirror.expect(("gid-added", {"gid_index": 2}), among=kinds)
    ip("address delete 192.0.2.1/24 dev eth0")
    mirror.expect(("gid-removed", first), ("preferred-gid-changed", {"old": 1, "new": 2}), among=kinds)
    assert [entry[0] for entry in mirror.model.gids("rxe0/1")] == [0, 2]
    assert client.select_gid("rxe0/1", subnet="198.51.100.0/24")["index"] == 2


def test_a_vlan_is_an_upper_with_gids_of_its_own(serve, client):
    guest.add_rxe("rxe0", "eth0")
    mirror = serve()
    ip("link add link eth0 name vlan7 up type vlan id 7", "address add 192.0.2.7/24 dev vlan7")
    mirror.wait_event("gid-added", gid="::ffff:192.0.2.7", netdev="vlan7", netdev_index=guest.ifindex("vlan7"))
    mirror.wait_for("rxe0/1", NetdevName="eth0", UpperNetdevs=[(guest.ifindex("vlan7"), "vlan7", {"kind": "vlan"})])
    assert client.find_ports("vlan7") == [mirror.model.path("rxe0/1")]

    ip("address add 198.51.100.1/24 dev eth0")
    own = mirror.wait_event("gid-added", gid="::ffff:198.51.100.1").details["gid_index"]
    mirror.wait_for("rxe0/1", PreferredGidIndex=own)
    ip("link delete vlan7")
    mirror.wait_for("rxe0/1", UpperNetdevs=[])
    wait_agree(lambda: sysfs_gids("rxe0/1", SLOTS_IN_USE), lambda: mirror.model.gids("rxe0/1"))


def test_a_bond_fails_over(serve, client):
    for number in 0, 1:
        guest.add_rxe(f"rxe{number}", f"eth{number}")
    guest.add_bond("bond0", "eth0", "eth1")
    ip("address add 192.0.2.1/24 dev bond0")
    mirror = serve(SettleTime="100ms")
    bond = {"index": guest.ifindex("bond0"), "name": "bond0", "members": ["eth0", "eth1"], "members_up": 2}
    mirror.wait_for("rxe0/1", Bond={**bond, "active_member": "eth0"}, Ready=True, Health="ok")
    mirror.wait_for("rxe1/1", Ready=False, Health="ok")
    assert len(client.find_ports("bond0")) == 2

    guest.set_carrier("eth0", False)
    mirror.wait_for("rxe1/1", Bond={**bond, "members_up": 1, "active_member": "eth1"}, Ready=True)
    mirror.wait_for("rxe1/1", PreferredGidIndex=index_of(mirror, "rxe1/1", "::ffff:192.0.2.1"))
    mirror.wait_for_health("rxe1/1", "warning", "bond-degraded")


def test_the_preferred_gid_vanishes_under_a_connection(serve, cleanup):
    guest.add_rxe("rxe0", "eth0", "192.0.2.1/24")
    mirror = serve()
    cleanup(guest.hold_a_qp("rxe0"))
    ip("address delete 192.0.2.1/24 dev eth0")
    mirror.wait_for_health("rxe0/1", "warning", "gid-moved")


@pytest.mark.has_long_form
def test_the_tables_equal_the_kernels_after_random_changes(serve, seeded_random, long_form):
    guest.add_rxe("rxe0", "eth0")
    guest.add_veth("eth1")
    hca(f"add hca link=roce gids={SLOTS_IN_USE} netdev=eth1")
    guest.add_bond("bond0", "eth0", "eth1")
    mirror = serve()
    addresses = {"bond0": set()}

    def change():
        netdev = seeded_random.choice(sorted(addresses))
        vlan = f"vlan{seeded_random.randint(1, 3)}"
        address = seeded_random.choice(["10.0.{}.1/24", "2001:db8:{}::1/64"]).format(seeded_random.randint(1, 3))
        dice = seeded_random.random()
        if dice < 0.2:
            return f"link set bond0 type bond active_slave eth{seeded_random.randint(0, 1)}"
        if dice < 0.4 and addresses.pop(vlan, None) is not None:
            return f"link delete {vlan}"
        if dice < 0.4:
            addresses[vlan] = set()
            return f"link add link bond0 name {vlan} up type vlan id {vlan[-1]}"
        addresses[netdev] ^= {address}
        return f"address {'add' if address in addresses[netdev] else 'delete'} {address} dev {netdev}"

    seen = set()
    for _ in range(50 if long_form else 3):
        ip(*(change() for _ in range(20)))
        for port in "rxe0/1", "hca/1":
            wait_agree(lambda: sysfs_gids(port, SLOTS_IN_USE), lambda: mirror.model.gids(port))
            wait_agree(lambda: verbs_gids(port), lambda: [entry[:3] for entry in mirror.model.gids(port)])
            seen.update(mirror.model.gids(port))
    assert len(seen) > 8
    mirror.wait_until_equal_to_daemon()


@pytest.mark.since_linux(6, 12)
def test_the_gids_of_a_detached_netdev_go_with_it(serve):
    guest.add_veth("eth0", "192.0.2.1/24")
    guest.hca("add roce link=roce netdev=eth0", "set roce netdev=")
    mirror = serve()
    assert mirror.model.gids("roce/1")
    guest.ip("link delete eth0")
    mirror.wait_for("roce/1", Gids=[], PreferredGidIndex=-1)
