"""rdmactl monitor and history."""

import re
import subprocess

import pytest

from harness import rdmactl
from harness.rdmactl import json_lines, text
from harness.waiting import wait_equal


def flap(mirror, device, times=1):
    for state in ("down", "active") * times:
        device.port().set_state(state)
        mirror.wait_for(f"{device.path.name}/1", State=state)
    mirror.catch_up()


@pytest.fixture
def device(tree):
    return tree.add_infiniband("mlx5_0")


def test_monitor_has_the_shape_of_rdma_monitor(bus, tree, serve, cleanup):
    mirror = serve()
    monitor = cleanup(rdmactl.start(bus, "monitor", "--after", "0"))
    device = tree.add_roce("mlx5_2", "eth4")
    index = mirror.wait_for("mlx5_2")["Index"]
    device.port().set_state("down")
    monitor.wait_for_output(f"[PORT_STATE]\tdev {index} mlx5_2 port 1 ")
    assert re.search(r"^\[PORT_STATE\].* old active new down", monitor.output, re.MULTILINE)
    device.remove()
    monitor.wait_for_output(f"[UNREGISTER]\tdev {index} mlx5_2\n")
    assert monitor.output.startswith(f"[REGISTER]\tdev {index} mlx5_2\n")
    assert f"[NETDEV_ATTACH]\tdev {index} mlx5_2 port 1 netdev 2 eth4\n" in monitor.output


def test_monitor_joins_the_history_to_live_events_without_gap_or_repeat(bus, device, serve, cleanup):
    mirror = serve()
    flap(mirror, device)
    monitor = cleanup(rdmactl.start(bus, "monitor", "--json", "--after", "1"))
    flap(mirror, device, 3)
    wait_equal(
        lambda: [(event["sequence"], event["kind"]) for event in json_lines(monitor.output)],
        [(event.sequence, event.kind) for event in mirror.events[1:]],
    )


def test_monitor_says_what_has_left_the_history(bus, tree, serve, cleanup):
    mirror = serve(HistorySize=100)
    for number in range(110):
        with tree.new_device(f"device{number}"):
            pass
    mirror.wait_for_devices(*(f"device{number}" for number in range(110)))
    mirror.catch_up()
    monitor = cleanup(rdmactl.start(bus, "monitor", "--after", "0"))
    monitor.wait_for_output(f"Missed {len(mirror.events) - 100} events")


def test_monitor_survives_a_restart_without_loss(bus, tree, device, start_daemon, serve, cleanup):
    first = start_daemon(tree, PollInterval="20ms")
    monitor = cleanup(rdmactl.start(bus, "monitor", "--after", "0", "--timestamps"))
    device.port().set_state("down")
    monitor.wait_for_output("new down")
    first.kill()
    monitor.wait_for_output("waiting for it")
    with monitor.paused():
        second = serve()
        tree.add_infiniband("late")
        second.wait_for("late")
    monitor.wait_for_output(" late\n")
    (line,) = monitor.lines_with("[REGISTER]")
    assert re.match(r"\[\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}\] \[REGISTER\]", line)


def test_monitor_ends_with_its_reader_or_its_bus(bus, device, start_daemon, tree, cleanup):
    daemon = start_daemon(tree, PollInterval="20ms")
    piped = cleanup(rdmactl.start(bus, "monitor", "--after", "0", stdout=subprocess.PIPE))
    plain = cleanup(rdmactl.start(bus, "monitor", "--after", "0"))
    tree.add_infiniband("late")
    assert piped.child.stdout.readline().startswith(b"[REGISTER]")
    piped.child.stdout.close()
    assert piped.wait() <= 0 and piped.output == ""

    plain.wait_for_output("[REGISTER]")
    daemon.stop()
    bus.kill()
    assert plain.wait() == 1 and plain.lines_with("rdmactl: lost the connection to the bus")


def test_history_selects_by_port_and_knows_what_is_gone(bus, tree, device, serve):
    other = tree.add_infiniband("mlx5_1", states=("active", "active"))
    mirror = serve()
    flap(mirror, device)
    flap(mirror, other)
    other.remove()
    mirror.wait_event("device-removed")
    mirror.catch_up()

    def sequences(*names):
        return [event["sequence"] for event in json_lines(text(bus, "history", "--json", *names))]

    assert sequences() == [event.sequence for event in mirror.events]
    for name in ("mlx5_0", "mlx5_1"):
        assert sequences(f"{name}/1") == [e.sequence for e in mirror.select(device=name) if e.details.get("port") != 2]
    assert "[PORT_STATE]" not in text(bus, "history", "mlx5_1/2")


def test_history_since(bus, device, serve):
    flap(serve(), device)
    everything = text(bus, "history")
    assert "[PORT_STATE]" in everything
    assert text(bus, "history", "--since", "1h") == text(bus, "history", "--since", "2001-02-03 04:05") == everything
    assert text(bus, "history", "--since", "0") == text(bus, "history", "--since", "2999-01-01") == ""
