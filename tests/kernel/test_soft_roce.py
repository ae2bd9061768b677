"""The life of a Soft-RoCE device, on events alone."""

import os
import time

import pytest

from harness import guest
from harness.api import ROOT_PATH, UNKNOWN_U32
from harness.daemon import Daemon
from harness.guest import ip, rdma
from harness.kernel_view import wait_until_equal_to_kernel
from harness.waiting import wait_agree, wait_equal, wait_until
from harness.witnesses import BusctlWitness, GLibWitness

LIFE = (
    "device-added", "device-removed", "device-renamed", "netdev-attached", "netdev-detached", "netdev-renamed",
    "port-state", "port-ready", "resync", "unknown",
)


@pytest.mark.parametrize("kernel_events", ["auto", pytest.param("off", marks=pytest.mark.since_linux(6, 12))])
def test_each_change_gives_its_signals_once_and_in_order(serve, bus, cleanup, kernel_events):
    guest.add_veth("eth0", "192.0.2.1/24")
    mirror = serve(KernelEvents=kernel_events)
    glib, busctl = GLibWitness(bus.connect()), cleanup(BusctlWitness(bus))

    def expect(*events):
        mirror.expect(*events, among=LIFE)
        wait_until_equal_to_kernel(mirror)
        wait_agree(lambda: mirror.model.signalled(), lambda: glib.model().signalled())

    rdma("link add rxe0 type rxe netdev eth0")
    index = guest.rdma_json("dev")[0]["ifindex"]
    device = {"device": "rxe0", "device_index": index}
    port = {"port": 1, "netdev": "eth0", "netdev_index": guest.ifindex("eth0")}
    expect(("device-added", device), ("netdev-attached", device | port), ("port-ready", {"new": True}))
    mirror.wait_for("rxe0", Driver="rxe", Protocol="roce", NodeType="ca", PciAddress="", FirmwareVersion="")
    mirror.wait_for("rxe0/1", LinkLayer="ethernet", MtuBytes=1024, Lid=UNKNOWN_U32)

    for carrier, old, new in (False, "active", "down"), (True, "down", "active"):
        guest.set_carrier("eth0", carrier)
        expect(("port-state", device | port | {"old": old, "new": new}), ("port-ready", {"new": carrier}))
    mirror.wait_for("rxe0/1", LinkDowns=1)

    rdma("dev set rxe0 name roce0")
    device["device"] = "roce0"
    expect(("device-renamed", device | {"old": "rxe0", "new": "roce0"}))
    assert mirror.model.path("roce0") == f"{ROOT_PATH}/device/{index}"

    # Linux 6.1 renames only a netdev that is down.
    ip("link set eth0 down")
    expect(("port-state", {"new": "down", "physical_state": "disabled"}), ("port-ready", {"new": False}))
    ip("link set eth0 name uplink")
    port["netdev"] = "uplink"
    expect(("netdev-renamed", device | port | {"old": "eth0", "new": "uplink"}))

    rdma("link delete roce0")
    expect(("device-removed", device))
    wait_agree(lambda: mirror.events, lambda: glib.events, lambda: busctl.events)


def test_deleting_the_netdev_takes_the_device_along(serve):
    guest.add_rxe("rxe0", "eth0")
    mirror = serve()
    ip("link delete eth0")
    mirror.expect(("device-removed", {"device": "rxe0"}), among=("device-added", "device-removed"))
    wait_until_equal_to_kernel(mirror)


def test_the_daemon_says_which_events_it_has(serve):
    guest.add_rxe("rxe0", "eth0")
    mirror = serve()
    manager = mirror.model.manager
    assert (manager["Source"], manager["NetnsMode"]) == ("kernel", "shared")
    assert manager["KernelEvents"] == guest.HAS_NLDEV_EVENTS
    assert len(mirror.daemon.lines_with("uevents")) == (0 if guest.HAS_NLDEV_EVENTS else 1)
    assert mirror.events == [] and manager["LastSequence"] == 0


def test_notifications_can_be_required(bus, cleanup, tmp_path):
    guest.add_rxe("rxe0", "eth0")
    daemon = cleanup(Daemon(bus, tmp_path / "rdmad.conf", KernelEvents="require"))
    if guest.HAS_NLDEV_EVENTS:
        daemon.wait_ready()
    else:
        assert daemon.wait() > 0
        assert "KernelEvents" in daemon.output.splitlines()[-1]


def test_a_flap_that_is_over_before_the_read_is_still_told(serve):
    guest.add_rxe("rxe0", "eth0")
    mirror = serve()
    with mirror.daemon.paused():
        for carrier in False, True:
            guest.set_carrier("eth0", carrier)
            wait_equal(lambda: guest.rdma_json("link")[0]["state"], "ACTIVE" if carrier else "DOWN")
    mirror.expect(*(("port-state", {"new": state, "transient": True}) for state in ("down", "active")))
    mirror.wait_for("rxe0/1", State="active", LinkDowns=1)


def test_a_change_of_mtu(serve):
    guest.add_rxe("rxe0", "eth0")
    mirror = serve()
    ip("link set eth0 mtu 9000")
    mirror.expect(("port-changed", {"property": "MtuBytes", "old": "1024", "new": "4096"}))


def test_a_name_and_a_description_that_are_not_utf8(serve, client):
    guest.add_veth("eth0")
    mirror = serve()
    name = os.fsdecode(b"rxe\xff")
    rdma(f"link add {name} type rxe netdev eth0")
    mirror.wait_for(r"rxe\xff/1", State="active")
    (guest.SYSFS_DEVICES / name / "node_desc").write_bytes(b"caf\xe9")
    ip("link set eth0 down", "link set eth0 name " + os.fsdecode(b"eth\xfe"))
    client.call_manager("Refresh")
    mirror.wait_for(r"rxe\xff", Description=r"caf\xe9")
    mirror.wait_for(r"rxe\xff/1", NetdevName=r"eth\xfe")
    assert client.read_counters(r"rxe\xff/1")["TxPackets"] == 0
    mirror.wait_until_equal_to_daemon()


def test_a_stopped_daemon_does_not_hold_up_removal(serve):
    guest.add_rxe("rxe0", "eth0", "192.0.2.1/24")
    mirror = serve()
    mirror.wait_for("rxe0/1", TxPackets=0)
    wait_until(lambda: not any("uverbs" in target for target in mirror.daemon.descriptors()), "the reads to end")
    with mirror.daemon.paused():
        rdma("link delete rxe0")
        assert guest.device_names() == set()
    mirror.wait_for_devices()


def test_an_idle_daemon_sleeps(serve):
    guest.add_rxe("rxe0", "eth0")
    guest.hca("add mlx5_0 driver=mlx5_core")
    daemon = serve(Interval="off", PollInterval="1s").daemon

    def wake_ups():
        return daemon.status("voluntary_ctxt_switches") + daemon.status("nonvoluntary_ctxt_switches")

    def sleeps_for_seconds():
        before = wake_ups()
        time.sleep(2.5)
        return wake_ups() == before

    wait_until(sleeps_for_seconds, "a daemon that neither spins nor polls")


def test_200_cycles_with_a_tiny_buffer_end_in_a_resync_and_a_true_model(serve):
    def run_100_cycles():
        for _ in range(10):
            rdma(*(f"link add rxe{number} type rxe netdev eth{number}" for number in range(10)))
            rdma(*(f"link delete rxe{number}" for number in range(10)))

    guest.add_dummies(*(f"eth{number}" for number in range(11)))
    rdma("link add doomed type rxe netdev eth10")
    mirror = serve(ReceiveBuffer="1K")
    run_100_cycles()
    # However fast the daemon is, this half overflows its sockets.
    with mirror.daemon.paused():
        run_100_cycles()
        rdma("link delete doomed", "link add survivor type rxe netdev eth0")
        assert guest.netlink_drops(mirror.daemon) > 0
    mirror.wait_event("resync", reason="overflow", lost=True)
    wait_until_equal_to_kernel(mirror)
    assert list(mirror.model.devices) == ["survivor"]
