"""A tree comes from elsewhere, and can hold anything."""

import os

import pytest

from harness.api import UNKNOWN_U32
from harness.tree import Tree


@pytest.fixture
def outside(tmp_path):
    """Another tree, of which nothing may show."""
    (tmp_path / "outside").mkdir()
    return Tree(tmp_path / "outside").add_infiniband("secret", node_desc="secret")


@pytest.mark.parametrize("absolute", [False, True])
def test_links_out_of_the_tree_are_not_followed(tree, outside, serve, absolute):
    def link(directory, name, target):
        (directory / name).remove()
        directory.link(name, os.fspath(target) if absolute else target)

    device = tree.add_infiniband("mlx5_0")
    link(device, "node_desc", outside / "node_desc")
    link(device, "device", outside.function)
    link(device.port(), "counters", outside.port() / "counters")
    link(device / "ports", "2", outside.port())
    link(tree / "class/infiniband", "linked", outside)

    mirror = serve(Interval="20ms")
    mirror.wait_for("mlx5_0", Description="", NumaNode=-1, PcieWidthLanes=UNKNOWN_U32)
    mirror.wait_for("mlx5_0/1", LifespanUsec=10_000, Standard={})
    assert [name for name, port in mirror.model.ports.items() if port["State"] != "unknown"] == ["mlx5_0/1"]
    assert "secret" not in repr(mirror.model)


def test_a_class_directory_outside_the_tree_is_not_followed(tree, outside, serve):
    (tree / "class").link("infiniband", outside.tree / "class/infiniband")
    assert serve().model.devices == {}


def test_files_that_never_end_or_never_answer(tree, serve):
    device = tree.add_infiniband("mlx5_0")
    (device / "fw_ver").remove()
    os.mkfifo(device / "fw_ver")
    os.truncate(device / "board_id", 2**33)
    (device / "hca_type").remove()
    device.link("hca_type", "hca_type")
    properties = serve().wait_for("mlx5_0", FirmwareVersion="", HcaType="", Stale=False, NodeType="ca")
    assert len(properties["BoardId"]) < 2**16


def test_text_that_is_not_utf8(tree, serve, client):
    device = tree.add_infiniband("plain", node_desc=b"caf\xe9 \x1b[2J \xef\xbf\xbf \xc3\xa9\n")
    device.port().write({os.fsdecode(b"hw_counters/odd\xfe"): 5})
    device.rename(os.fsdecode(b"mlx\xff"))
    serve().wait_for(r"mlx\xff", Description=r"caf\xe9 \x1b[2J \xef\xbf\xbf é")
    assert client.read_counters(r"mlx\xff/1")["Driver"][r"odd\xfe"] == 5


def test_nonsense_is_unknown(tree, serve):
    device = tree.add_infiniband("mlx5_0", node_type="99: <unknown>")
    device.port().write({"gids/0": "not a gid", "gids/x": "fe80::1"})
    device.port().write(phys_state="0: <unknown>", lid="0xg", sm_lid=2**40)
    device.write({"ports/README": "", "ports/one/state": "4: ACTIVE"})
    (tree / "class/infiniband").write(README="not a device")
    mirror = serve()
    mirror.wait_for("mlx5_0", NodeType="unknown")
    mirror.wait_for("mlx5_0/1", State="active", PhysicalState="unknown", Lid=UNKNOWN_U32, SmLid=UNKNOWN_U32, Gids=[])
    assert list(mirror.model.ports) == ["mlx5_0/1"]


def test_a_device_whose_ports_cannot_be_listed_carries_its_fault(tree, serve):
    broken = tree.add_infiniband("broken")
    (broken / "ports").rename("elsewhere")
    broken.write(ports="")
    tree.add_infiniband("mlx5_0")
    mirror = serve()
    mirror.wait_for_faults("broken", "device-unreadable")
    mirror.wait_for("mlx5_0/1", State="active")
    mirror.wait_for_faults("mlx5_0")

    (broken / "ports").remove()
    (broken / "elsewhere").rename("ports")
    mirror.wait_for_faults("broken")
    mirror.wait_for("broken/1", State="active")


def test_an_unreadable_port_is_neither_removed_nor_down(tree, serve):
    port = tree.add_infiniband("mlx5_0", states=("active", "active")).port(1)
    mirror = serve()
    port.make_unreadable("state")
    mirror.wait_for_faults("mlx5_0", "port-unreadable")
    mirror.wait_for("mlx5_0/1", Health="unknown", LinkDowns=0)
    mirror.wait_for("mlx5_0/2", Health="ok")

    (port / "state").remove()
    port.set_state("active")
    mirror.wait_for_faults("mlx5_0")
    mirror.wait_for("mlx5_0/1", Health="ok", LinkDowns=0)


def test_devices_that_vanish_in_the_middle_of_a_read(tree, serve, reread):
    steady = tree.add_infiniband("steady")
    mirror = serve(PollInterval="10ms", Interval="10ms")
    for number in range(24):
        device = tree.add_infiniband(f"brief{number}", states=["active"] * 4)
        if number % 3 == 0:
            mirror.wait_for(f"brief{number}")
        device.remove()
    reread(mirror, steady)
    mirror.wait_for_devices("steady")
    assert mirror.select(device="steady") == []
    mirror.wait_until_equal_to_daemon()
