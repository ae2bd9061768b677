"""Copies of real hosts' /sys."""

import pytest

from harness import captures
from harness.api import codes
from harness.kernel_view import numbers_in


@pytest.mark.parametrize("name", captures.NAMES)
def test_every_capture_is_served_as_its_files_say(capture, serve, client, name):
    root = capture(name)
    mirror = serve(root)
    ports = sorted(root.glob("class/infiniband/*/ports/*"))
    assert ports and sorted(mirror.model.ports) == [f"{port.parents[1].name}/{port.name}" for port in ports]

    for port in ports:
        name = f"{port.parents[1].name}/{port.name}"
        mirror.wait_for(
            name,
            State=(port / "state").read_text().split()[1].lower(),
            LinkLayer=(port / "link_layer").read_text().strip().lower(),
            RateMbps=float((port / "rate").read_text().split()[0]) * 1000,
        )
        sample = client.read_counters(name)
        for key, directory in ("Standard", "counters"), ("Legacy", "counters_ext"), ("Driver", "hw_counters"):
            assert sample.get(key, {}) == numbers_in(port / directory)
        assert client.model().devices[port.parents[1].name]["Faults"] == []
    assert mirror.select("device-added", "device-removed", "port-state", "port-changed") == []


def test_an_h100_host_with_saturated_counters(capture, serve):
    mirror = serve(capture("gpud-h100"), Interval="20ms")
    mirror.wait_for("mlx5_1/1", RateMbps=400_000, Speed="ndr", Health="warning")
    port = mirror.model.properties("mlx5_1/1")
    assert {"link_downed", "excessive_buffer_overrun_errors"} <= set(port["Saturated"])
    assert codes(port["HealthReasons"]) == ["counter-saturated"]


def test_the_kernels_own_layout_of_links(capture, serve):
    mirror = serve(capture("hwloc-mlx4-scif"))
    mirror.wait_for("mlx4_0", Driver="mlx4_core", PciAddress="0000:82:00.0")
    mirror.wait_for("mlx4_0/1", Lid=0x3a4, NetdevName="ib0", NetdevIndex=5, Ready=True)
    mirror.wait_for_gids("mlx4_0/1", (0, "fe80::2:c903:f9:bfa1", "ib", ""))
