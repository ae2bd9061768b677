"""The live objects against dbus/*.xml, and through other people's clients."""

import xml.etree.ElementTree as ElementTree

import pytest
from gi.repository import GLib

from harness.api import COUNTERS, DEVICE, MANAGER, MANAGER_PATH, PORT, PROPERTIES, ROOT_PATH, SERVICE
from harness.client import refused
from harness.example_host import build_example_host
from harness.paths import RDMAD, SOURCE
from harness.process import run
from harness.waiting import wait_agree
from harness.witnesses import BusctlWitness, GLibWitness

EMITS_CHANGED_SIGNAL = "org.freedesktop.DBus.Property.EmitsChangedSignal"


def members(interface):
    def arguments(member):
        default = "in" if member.tag == "method" else "out"
        return [(arg.get("name"), arg.get("type"), arg.get("direction", default)) for arg in member.iter("arg")]

    def signalling(member):
        annotation = member.find(f"annotation[@name='{EMITS_CHANGED_SIGNAL}']")
        return "true" if annotation is None else annotation.get("value")

    return {
        (member.tag, member.get("name")): (member.get("type"), member.get("access"), signalling(member))
        if member.tag == "property" else arguments(member)
        for member in interface
    }


@pytest.fixture
def host(tree, serve):
    build_example_host(tree)
    return serve()


@pytest.mark.parametrize("name, interface", [
    (None, MANAGER), ("mlx5_0", DEVICE), ("mlx5_0/1", PORT), ("mlx5_0/1", COUNTERS), ("efa_0", COUNTERS),
])
def test_introspection_equals_the_xml(host, client, name, interface):
    path = host.model.path(name) if name else MANAGER_PATH
    live = ElementTree.fromstring(client.call(path, "org.freedesktop.DBus.Introspectable", "Introspect"))
    contract = ElementTree.parse(SOURCE / "dbus" / f"{interface}.xml")
    assert members(live.find(f"interface[@name='{interface}']")) == members(contract.find("interface"))


def test_objects_are_laid_out_by_index_and_number(host):
    expected = {MANAGER_PATH: {MANAGER}}
    for name, device in host.model.devices.items():
        path = f"{ROOT_PATH}/device/{device['Index']}"
        expected[path] = {DEVICE, COUNTERS} if name == "efa_0" else {DEVICE}
        ports = [f"{path}/port/{number}" for number in ((1, 2) if name == "mlx5_0" else (1,))]
        expected.update(dict.fromkeys(ports, {PORT, COUNTERS}))
        assert device["Ports"] == ports
    assert {path: {i for i in found if i.startswith(SERVICE)} for path, found in host.model.items()} == expected


def test_the_manager_describes_the_daemon(host):
    manager = host.model.manager
    assert manager["Version"] in run(RDMAD, "--version").stdout.split()
    assert (manager["Source"], manager["KernelEvents"], manager["NetnsMode"]) == ("tree", False, "unknown")
    assert manager["MinimumCounterAgeUsec"] == 1000


def test_start_up_emits_no_event(host, client):
    assert host.model.manager["LastSequence"] == 0
    assert client.history() == ([], False, False)


def test_glib_and_busctl_see_what_we_see(tree, host, bus, cleanup):
    glib, busctl = GLibWitness(bus.connect()), cleanup(BusctlWitness(bus))
    device = tree.add_roce("mlx5_2", "eth2", ["192.0.2.2"])
    host.wait_for("mlx5_2/1", Ready=True)
    device.port().set_state("down")
    host.wait_for("mlx5_2/1", State="down")
    wait_agree(lambda: host.model.signalled(), lambda: glib.model().signalled())

    device.remove()
    host.wait_event("device-removed")
    wait_agree(lambda: host.events, lambda: glib.events, lambda: busctl.events)
    assert "mlx5_2" not in glib.model().devices


def test_an_event_follows_its_property_change(tree, serve):
    port = tree.add_infiniband("mlx5_0").port()
    mirror = serve()
    states_at_event = []
    mirror.on_event = lambda event: states_at_event.append(mirror.model.ports["mlx5_0/1"]["State"])
    port.write(state="1: DOWN")
    mirror.wait_event("port-state")
    assert set(states_at_event) == {"down"}


def test_changes_of_one_read_share_one_signal(tree, serve):
    port = tree.add_infiniband("mlx5_0").port()
    mirror = serve()
    port.write(rate="400 Gb/sec (8X HDR)")
    mirror.wait_for("mlx5_0/1", RateMbps=400_000)
    assert [changed for _, interface, changed in mirror.changes if interface == PORT] == [
        {"RateMbps": 400_000, "WidthLanes": 8, "Speed": "hdr"}
    ]


@pytest.mark.parametrize("name, ports", [
    ("mlx5_0/2", ["mlx5_0/2"]), ("mlx5_0:1", ["mlx5_0/1"]), ("mlx5_0", ["mlx5_0/1", "mlx5_0/2"]),
    ("0000:02:00.0", ["mlx5_1/1"]), ("ib0", ["mlx5_0/1"]), ("eth0", ["mlx5_1/1"]), ("eth0.100", ["mlx5_1/1"]),
    *((name, []) for name in ("", "/", "mlx5", "mlx5_0/", "mlx5_0/3", "mlx5_0/-1", "mlx5_0/4294967297", "../efa_0")),
])
def test_find_ports(host, client, name, ports):
    assert client.find_ports(name) == [host.model.path(port) for port in ports]


def test_find_devices(host, client):
    assert client.find_devices("efa_0") == client.find_devices("0000:03:00.0") == [host.model.path("efa_0")]
    assert client.find_devices("efa") == client.find_devices("") == []


def test_properties_cannot_be_set(host, client):
    name = GLib.Variant("s", "other")
    with refused("PropertyReadOnly"):
        client.call(host.model.path("mlx5_0"), PROPERTIES, "Set", "ssv", DEVICE, "Name", name)


@pytest.mark.parametrize("call", [("SetOptional", "a{sb}", {"cc_rx_ce_pkts": True}), ("SetQpCounterMode", "as", [])])
def test_a_tree_refuses_changes(host, client, authorised, call):
    with refused("NotSupported"):
        client.call(host.model.path("mlx5_0/1"), COUNTERS, *call)
