"""Devices that are not one plain port of InfiniBand or RoCE."""

import ipaddress
from pathlib import Path

import pytest

from harness import guest
from harness.api import UNKNOWN_U32
from harness.guest import hca
from harness.kernel_view import sysfs_gids, wait_until_equal_to_kernel


def test_mixed_link_layers_on_one_device(serve):
    guest.add_veth("eth0", "192.0.2.1/24")
    hca("add mlx4_0 driver=mlx4_core ports=2 link=ib,roce", "set mlx4_0/2 netdev=eth0", "set mlx4_0/1 lid=5")
    mirror = serve()
    mirror.wait_for("mlx4_0/1", LinkLayer="infiniband", Lid=5, NetdevName="", Ready=True)
    mirror.wait_for("mlx4_0/2", LinkLayer="ethernet", Lid=UNKNOWN_U32, NetdevName="eth0", Ready=True)
    for port in "mlx4_0/1", "mlx4_0/2":
        mirror.wait_for_gids(port, *sysfs_gids(port))

    # Both verbs and rtnetlink announce this.
    guest.set_carrier("eth0", False)
    mirror.expect(("port-state", {"port": 2, "new": "down"}))
    guest.set_carrier("eth0", True)
    mirror.expect(("port-state", {"port": 2, "new": "active"}))
    mirror.wait_for("mlx4_0/2", LinkDowns=1)


def test_a_switch_has_only_port_0(serve):
    mirror = serve(PollInterval="100ms")
    hca("add switch0 switch=yes lid=9")
    mirror.wait_for("switch0", NodeType="switch", Faults=[])
    mirror.wait_for("switch0/0", State="active", Lid=9, Ready=True)
    assert list(mirror.model.ports) == ["switch0/0"]
    hca("set switch0/0 state=down")
    mirror.wait_for("switch0/0", State="down")


def test_efa(serve, client):
    hca("add efa_0 driver=efa link=efa pma=none hw=efa device_hw=yes lmc=1 rx_bytes=1000 submitted_cmds=4")
    mirror = serve()
    mirror.wait_for("efa_0", NodeType="unspecified", Protocol="unknown", Driver="efa", Faults=[])
    mirror.wait_for("efa_0/1", LinkLayer="unknown", Lmc=UNKNOWN_U32, NetdevName="", Ready=True, RxBytes=1000)
    device = mirror.model.path("efa_0")
    assert client.start_reading_counters(device).result()[device]["Driver"]["submitted_cmds"] == 4


def test_iwarp(serve):
    guest.add_veth("eth0", "192.0.2.1/24")
    mirror = serve()
    hca("add irdma0 driver=ice link=iwarp pma=none netdev=eth0")
    mirror.wait_for("irdma0", NodeType="rnic", Protocol="iwarp")
    mac = bytes.fromhex(Path("/sys/class/net/eth0/address").read_text().replace(":", ""))
    # Linux 6.1 keeps no netdev with an iWARP GID.
    netdev = "eth0" if guest.KERNEL_SERIES >= (6, 12) else ""
    mirror.wait_for_gids("irdma0/1", (0, str(ipaddress.IPv6Address(mac + bytes(10))), "iwarp", netdev))
    mirror.wait_for("irdma0/1", PKeys=[], Ready=True, NetdevName="eth0")


@pytest.mark.since_linux(6, 11)
def test_an_smi_sub_device(serve):
    hca("add mlx5_0 driver=mlx5_core")
    mirror = serve()
    hca("add smi0 parent=mlx5_0")
    mirror.wait_for("smi0", SubDeviceType="smi", Parent=mirror.model.path("mlx5_0"), Protocol="unknown", Faults=[])
    mirror.wait_for("mlx5_0", SubDeviceType="", Parent="/")
    mirror.wait_for("smi0/2", State="active")
    hca("del mlx5_0")
    mirror.expect(("device-removed", {"device": "smi0"}), ("device-removed", {"device": "mlx5_0"}))


def test_a_switchdev_device_with_hundreds_of_ports(serve, client):
    guest.add_dummies("uplink", "rep0")
    hca("add pf link=raw ports=300 pma=none hw=none", "set pf/300 netdev=uplink")
    mirror = serve(Interval="off")
    assert len(mirror.model.devices["pf"]["Ports"]) == 300
    mirror.wait_for("pf/300", State="active", NetdevName="uplink", Gids=[])
    mirror.wait_for("pf/299", State="down", Health="unused")

    before = guest.firmware_queries()
    hca("set pf/257 netdev=rep0")
    if not guest.HAS_NLDEV_EVENTS:
        client.call_manager("Refresh")
    mirror.wait_for("pf/257", State="active", NetdevName="rep0")
    assert mirror.model.manager["Health"] == "ok"
    if guest.HAS_NLDEV_EVENTS:
        assert guest.firmware_queries()["pf/100"] == before["pf/100"]


def test_topology(modules, serve, client):
    modules("ib_umad")
    address = "0000:00:01.0"
    hca(f"add first pci={address}", f"add second pci={address}")
    mirror = serve()
    numa_node = int(Path("/sys/bus/pci/devices", address, "numa_node").read_text())
    nodes = [f"/dev/infiniband/{node}1" for node in ("issm", "umad", "uverbs")]
    second = mirror.wait_for("second", PciAddress=address, NumaNode=numa_node, PcieWidthLanes=UNKNOWN_U32)
    assert sorted(second["DeviceNodes"]) == nodes and all(Path(node).is_char_device() for node in nodes)
    assert len(second["Capabilities"]) == 2
    assert client.find_devices(address) == [mirror.model.path("first"), mirror.model.path("second")]
    wait_until_equal_to_kernel(mirror)


def test_a_rename_right_after_registration_leaves_one_object(serve):
    hca("add other")
    mirror = serve()
    with mirror.daemon.paused():
        hca("add mlx5_0 driver=hfi1")
        guest.rdma("dev set mlx5_0 name ibp8s0")
    mirror.wait_for("ibp8s0", Driver="hfi1")
    path = mirror.model.path("ibp8s0")
    added, renamed = mirror.expect(
        ("device-added", {"device": "mlx5_0"}), ("device-renamed", {"old": "mlx5_0", "new": "ibp8s0"}),
        among=("device-added", "device-renamed", "device-removed"),
    )
    assert added.path == renamed.path == path
