"""Devices and ports of a tree, and the events that edits give."""

import pytest

from harness.api import UNKNOWN_U32
from harness.vendors import PMA_EXTENDED

LIFE = ("device-added", "device-removed", "device-renamed", "netdev-attached", "netdev-detached", "port-ready")


def test_identity(tree, serve):
    function = tree.add_pci_function("0000:82:00.1", "mlx5_core", numa_node=1, max_link_speed="32.0 GT/s PCIe",
                                     current_link_width=8)
    tree.add_infiniband("ibp130s0", function=function)
    serve().wait_for(
        "ibp130s0", NodeGuid="0002:c903:0000:0100", SystemImageGuid="0002:c903:0000:0100", NodeType="ca",
        Protocol="ib", FirmwareVersion="28.39.1002", Description="host ibp130s0", Driver="mlx5_core",
        BoardId="MT_0000000838", HcaType="MT4129", PciAddress="0000:82:00.1", NumaNode=1, PcieSpeedMts=16000,
        PcieMaxSpeedMts=32000, PcieWidthLanes=8, PcieMaxWidthLanes=16, PhysicalFunction="/",
        VirtualFunctionNumber=UNKNOWN_U32, SubDeviceType="", Parent="/", Stale=False, Faults=[],
    )


def test_infiniband_port(tree, serve):
    tree.add_infiniband("mlx5_0").port().write({"pkeys/1": "0x0000", "pkeys/2": "0x8001"}, lid_mask_count=2)
    serve().wait_for(
        "mlx5_0/1", Number=1, State="active", PhysicalState="link-up", LinkLayer="infiniband", Lid=11, SmLid=1, Lmc=2,
        SubnetPrefix="fe80:0000:0000:0000", PKeys=[0xffff, 0x8001], NetdevIndex=UNKNOWN_U32, NetdevName="",
        Ready=True, LinkDowns=0, Expected=False,
    )


def test_infiniband_attributes_mean_nothing_elsewhere(tree, serve):
    tree.add_roce("mlx5_0", "eth0").port().write(lid="0x1")
    tree.add_efa("efa_0").port().write(lid_mask_count=1)
    mirror = serve()
    for port, link_layer in ("mlx5_0/1", "ethernet"), ("efa_0/1", "unknown"):
        mirror.wait_for(port, LinkLayer=link_layer, Lid=UNKNOWN_U32, Lmc=UNKNOWN_U32, SubnetPrefix="", PKeys=[])


@pytest.mark.parametrize("text, mbps, lanes, speed", [
    ("2.5 Gb/sec (1X SDR)", 2500, 1, "sdr"),
    ("40 Gb/sec (4X FDR10)", 40_000, 4, "fdr10"),
    ("168 Gb/sec (12X FDR)", 168_000, 12, "fdr"),
    ("200 Gb/sec (2X NDR)", 200_000, 2, "ndr"),
    ("800 Gb/sec (4X XDR)", 800_000, 4, "xdr"),
    ("10 Gb/sec (4X)", 10_000, 4, "sdr"),
    ("1600 Gb/sec (4X GDR)", 1_600_000, 4, "unknown"),
    ("fast", UNKNOWN_U32, UNKNOWN_U32, "unknown"),
])
def test_rates(tree, serve, text, mbps, lanes, speed):
    tree.add_infiniband("mlx5_0").port().write(rate=text)
    serve().wait_for("mlx5_0/1", RateMbps=mbps, WidthLanes=lanes, Speed=speed)


def test_an_unreadable_rate_is_unknown(tree, serve):
    tree.add_roce("mana_0", "eth0").port().make_unreadable("rate")
    mirror = serve()
    mirror.wait_for("mana_0/1", State="active", RateMbps=UNKNOWN_U32, Speed="unknown", Health="ok")
    mirror.wait_for_faults("mana_0")


def test_a_bare_device_beside_a_normal_one(tree, serve):
    with tree.new_device("bare", board_id=None, hca_type=None, fw_ver=None) as device:
        device.add_port(1, "InfiniBand")
    tree.add_infiniband("mlx5_0")
    mirror = serve(Interval="20ms")
    mirror.wait_for("bare", BoardId="", HcaType="", FirmwareVersion="", PciAddress="", NumaNode=-1, Faults=[])
    mirror.wait_for("bare/1", State="active", Standard={})
    mirror.wait_for("mlx5_0/1", State="active", Standard=dict.fromkeys(PMA_EXTENDED, 0))


def test_a_switch_has_port_0(tree, serve, client):
    with tree.new_device("switch0", node_type="2: switch") as device:
        device.add_port(0, "InfiniBand")
    mirror = serve()
    mirror.wait_for("switch0", NodeType="switch", Ports=client.find_ports("switch0/0"))
    mirror.wait_for("switch0/0", State="active")


def test_virtual_functions_name_their_physical_function(tree, serve):
    function = tree.add_pci_function("0000:3b:00.0", "mlx5_core")
    tree.add_roce("vf", "eth1", function=tree.add_virtual_function(function, 3, "0000:3b:00.5"))
    mirror = serve()
    mirror.wait_for("vf", VirtualFunctionNumber=3, PhysicalFunction="/", PcieSpeedMts=UNKNOWN_U32)

    physical = tree.add_roce("pf", "eth0", function=function)
    mirror.wait_for("pf", VirtualFunctionNumber=UNKNOWN_U32)
    mirror.wait_for("vf", PhysicalFunction=mirror.model.path("pf"))
    physical.remove()
    mirror.wait_for("vf", PhysicalFunction="/")


def test_two_devices_on_one_pci_function(tree, serve, client):
    first = tree.add_infiniband("mlx5_0")
    tree.add_infiniband("smi0", function=first.function)
    mirror = serve()
    assert sorted(client.find_devices("0000:01:00.0")) == sorted(map(mirror.model.path, ["mlx5_0", "smi0"]))


def test_devices_appear_on_a_host_that_had_no_rdma(tree, serve):
    mirror = serve()
    assert (mirror.model.devices, mirror.model.manager["Health"]) == ({}, "ok")

    tree.add_roce("mlx5_0", "eth0", ["192.0.2.1"])
    index = mirror.wait_for("mlx5_0")["Index"]
    device = {"device": "mlx5_0", "device_index": index, "pci_address": "0000:01:00.0"}
    mirror.expect(
        ("device-added", device),
        ("netdev-attached", {**device, "port": 1, "netdev": "eth0", "netdev_index": 2}),
        ("port-ready", {**device, "port": 1, "old": False, "new": True}),
        among=(*LIFE, "gid-added", "port-state", "health"),
    )


def test_removal_is_one_event_that_still_has_the_names(tree, serve):
    device = tree.add_roce("mlx5_0", "eth0", ["192.0.2.1"])
    mirror = serve()
    path, index = mirror.model.path("mlx5_0"), mirror.model.devices["mlx5_0"]["Index"]
    device.remove()
    mirror.wait_for_devices()
    mirror.catch_up()
    assert [(event.kind, event.path, event.details) for event in mirror.events] == [
        ("device-removed", path, {"device": "mlx5_0", "device_index": index, "pci_address": "0000:01:00.0"})
    ]
    assert mirror.model.ports == {}


def test_a_rename_keeps_the_object_and_the_driver(tree, serve, client):
    mirror = serve()
    device = tree.add_infiniband("mlx5_0")
    mirror.wait_event("port-ready")
    path = mirror.model.path("mlx5_0")
    device.rename("efa_7")
    mirror.wait_for("efa_7", Driver="mlx5_core")
    assert mirror.model.path("efa_7") == path
    history, _, _ = client.history()
    assert [(event.kind, event.path) for event in history if "device" in event.kind] == [
        ("device-added", path), ("device-renamed", path)
    ]
    assert history[-1].matches(old="mlx5_0", new="efa_7", device="efa_7")


def test_a_name_that_is_used_again_is_a_new_device(tree, serve):
    device = tree.add_infiniband("mlx5_0")
    mirror = serve()
    path = mirror.model.path("mlx5_0")
    device.remove()
    mirror.wait_for_devices()
    tree.add_infiniband("mlx5_0")
    assert mirror.wait_event("device-added").path != path


def test_a_port_goes_down_and_up(tree, serve):
    port = tree.add_infiniband("mlx5_0").port()
    mirror = serve()
    for text, old, new in ("1: DOWN", "active", "down"), ("4: ACTIVE", "down", "active"):
        port.write(state=text)
        mirror.expect(
            ("port-state", {"device": "mlx5_0", "port": 1, "old": old, "new": new, "physical_state": "link-up"}),
            ("port-ready", {"new": new == "active"}),
        )
        mirror.wait_for("mlx5_0/1", State=new, LinkDowns=1)


@pytest.mark.parametrize("file, text, name, old, new", [
    ("lid", "0x2a", "Lid", "11", "42"),
    ("sm_lid", "0x7", "SmLid", "1", "7"),
    ("phys_state", "6: LinkErrorRecovery", "PhysicalState", "link-up", "error-recovery"),
    ("pkeys/1", "0x8001", "PKeys", "0xffff", "0xffff 0x8001"),
])
def test_other_changes_of_a_port_are_events(tree, serve, file, text, name, old, new):
    port = tree.add_infiniband("mlx5_0").port()
    mirror = serve()
    port.write({file: text})
    mirror.expect(("port-changed", {"property": name, "old": old, "new": new}))


def test_an_unchanged_tree_gives_no_signal(tree, serve, reread):
    tree.add_roce("mlx5_1", "eth0", ["192.0.2.1"])
    other = tree.add_efa("efa_0")
    mirror = serve(Interval="off")
    reread(mirror, other)
    assert mirror.events == []
    assert [list(changed) for _, _, changed in mirror.changes] == [["Description"]] * 2


def test_refresh_reads_a_tree_that_is_not_polled(tree, serve, client, authorised):
    mirror = serve(PollInterval="off", ResyncInterval="off")
    tree.add_infiniband("mlx5_0")
    client.call_manager("Refresh")
    assert list(client.model().ports) == ["mlx5_0/1"]
    mirror.expect(("resync", {"reason": "refresh", "lost": False}))
