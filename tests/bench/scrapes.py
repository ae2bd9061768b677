"""A scrape that reads the counters afresh, beside node_exporter with its infiniband collector alone."""

import shutil
import statistics
import tempfile
from pathlib import Path

from harness import captures

from . import hosts
from .report import compare, note
from .stand import Stand, cpu_ms

CAPTURE = "gpud-h100"


def _scrape(stand, server, *helpers):
    """The readings, and the CPU time of each scrape, with whatever ran between them."""
    before = cpu_ms(server, *helpers)
    readings = stand.scrape(server, rounds=8)
    return readings, (cpu_ms(server, *helpers) - before) / len(readings.values["samples"])


def _compare_scrapes(host, tree=None, turns=7, time_goal=None, cpu_goal=None):
    """The two take turns, so that a machine whose speed drifts favours neither."""
    figures = []
    with Stand(tree) as stand:
        stand.start_daemon()
        node_exporter, exporter = stand.start_node_exporter(), stand.start_exporter()
        for _ in range(turns):
            theirs, their_cpu = _scrape(stand, node_exporter)
            ours, our_cpu = _scrape(stand, exporter, stand.daemon, stand.bus)
            figures.append((ours.fresh_median_ms(), theirs.median_ms(), our_cpu, their_cpu))
    our_time, their_time, our_cpu, their_cpu = map(statistics.median, zip(*figures))
    samples = ours.values["samples"][-1], theirs.values["samples"][-1]
    # node_exporter answers quickly, and with a few samples about itself, when its collector fails.
    assert min(samples) > 50, f"the scrapes hold only {samples} samples"
    peer = f"node_exporter ({samples[1]:.0f})"
    compare(f"{host} ({samples[0]:.0f} samples)", our_time, peer, their_time, at_most=time_goal)
    compare("  CPU of daemon, bus and exporter", our_cpu, "node_exporter", their_cpu, at_most=cpu_goal)


def captured_host(_random):
    """A real host of 9 devices, and ten times those"""
    if CAPTURE not in captures.NAMES:
        note(f"Skipped: no {CAPTURE}.tar.gz in {captures.DIRECTORY}; set RDMAD_TEST_HOSTS.")
        return
    with tempfile.TemporaryDirectory() as directory:
        tree = captures.unpack_capture(CAPTURE, Path(directory))
        devices = sorted((tree / "class/infiniband").iterdir())
        goals = {"time_goal": 1 / 2, "cpu_goal": 1 / 2}
        _compare_scrapes(f"{len(devices)} devices", tree, **goals)
        for copy in range(1, 10):
            for device in devices:
                shutil.copytree(device, device.with_name(f"{device.name}_{copy}"))
        _compare_scrapes(f"{10 * len(devices)} devices", tree, **goals)


def generated_hosts(random):
    """Generated hosts of 8, 64 and 640 ports"""
    for ports, shapes in hosts.draw_hosts(random).items():
        with hosts.tree_of(shapes) as tree:
            _compare_scrapes(f"{ports} ports", tree, turns=3)


def slow_firmware(_random):
    """8 devices whose firmware takes 1 ms a query"""
    for number in range(8):
        hosts.add_infiniband(f"mlx5_{number}", "pma_delay_us=1000 hw_delay_us=1000 port_delay_us=1000")
    _compare_scrapes("8 devices", turns=3, time_goal=1 / 4)
