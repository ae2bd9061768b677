"""rdmactl top, on a real terminal."""

import itertools
import re

import pytest

from harness.rdmactl import Top, json_lines, text
from harness.waiting import wait_until


@pytest.fixture
def top(bus, cleanup):
    return lambda **size: cleanup(Top(bus, "--interval", "100ms", **size))


def test_traffic_errors_and_events(tree, serve, top):
    tree.add_infiniband("idle")
    busy = tree.add_infiniband("mlx5_0").port()
    soft = tree.add_roce("rxe0", "eth0", ["192.0.2.1"], driver="rxe").port()
    serve()
    screen = top()
    screen.wait_for("3 devices, 3 ports, 3 active; health ok")
    totals = itertools.count(10**6, 10**6)

    def traffic_shows():
        busy.set_counters(port_xmit_data=next(totals))
        soft.set_hw_counters(sent_pkts=next(totals))
        return re.search(r"mlx5_0/1 .*[\d.]+[MG]b/s +0b/s +\d+% .*█.*\nrxe0/1 .*[\d.]+[kM]p/s", screen.screen())

    wait_until(traffic_shows, "throughput on the screen")
    busy.set_counters(port_rcv_errors=7)
    screen.wait_for(r"^mlx5_0/1 .* 7 .*port_rcv_errors")
    screen.press("e")
    screen.wait_for(r"^PORT .*\nmlx5_0/1")
    soft.set_state("down")
    screen.wait_for(r"LATEST EVENTS[\s\S]*\[PORT_STATE\] dev \d+ rxe0 port 1")
    screen.press("h")
    screen.wait_for(r"^PORT .*\nrxe0/1 +eth0 +down +critical")
    screen.press("q")
    screen.wait_for("^status 0")


def test_hundreds_of_ports_scroll_and_follow_the_size(tree, serve, top):
    with tree.new_device("switch") as device:
        for number in range(1, 301):
            device.add_port(number, "Ethernet", "active" if number <= 2 else "down", slots=0)
    serve(PollInterval="1min")
    screen = top(width=80, height=24)
    screen.wait_for("^1-15 of 300")
    screen.press("NPage", "Down")
    screen.wait_for(r"^PORT .*\nswitch/17 ")
    screen.press("End")
    screen.resize(10, 3)
    screen.wait_for("^PORT$")
    screen.resize(140, 40)
    screen.wait_for(r"NETDEV[\s\S]*^switch/300 [\s\S]*^274-300 of 300")
    screen.press("u")
    screen.wait_for("^1-2 of 2")


def test_top_outlasts_the_daemon(tree, start_daemon, top):
    tree.add_infiniband("mlx5_0")
    daemon = start_daemon(tree)
    screen = top()
    screen.wait_for("^mlx5_0/1")
    daemon.stop()
    screen.wait_for(r"^rdmad .*\nPORT .*\n\n")
    start_daemon(tree)
    screen.wait_for(r"^1 device.*\n.*\nmlx5_0/1")


def test_json_needs_no_terminal(bus, tree, serve):
    tree.add_infiniband("mlx5_0")
    serve()
    _, (port,) = json_lines(text(bus, "top", "--json", "--interval", "20ms", "--iterations", "2"))
    assert (port["device"], port["health"], port["tx_bytes_per_second"], port["utilisation"]) == ("mlx5_0", "ok", 0, 0)
