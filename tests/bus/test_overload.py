"""Clients that ask too much or listen too little, a bus that goes away, and too few descriptors."""

import errno
import os
import resource

import pytest

from harness.client import Client, refused
from harness.waiting import wait_until
from harness.witnesses import BusctlWitness

# dbus-daemon lets one connection wait for this many replies.
CALLS_PER_CONNECTION = 128


def test_a_flood_of_calls_is_answered_and_starves_nobody(tree, serve, bus):
    port = tree.add_infiniband("mlx5_0").port()
    mirror = serve()
    clients = [Client(bus.connect()) for _ in range(12)]
    calls = [client.start_reading_counters() for _ in range(CALLS_PER_CONNECTION) for client in clients]
    port.set_state("down")
    mirror.wait_for("mlx5_0/1", State="down")
    wait_until(lambda: all(call.done for call in calls), "every reply")
    assert {call.error.name for call in calls if call.error} <= {"org.freedesktop.DBus.Error.LimitsExceeded"}
    assert list(clients[0].start_reading_counters().result()) == [mirror.model.path("mlx5_0/1")]


@pytest.mark.without_sanitizers
def test_callers_that_leave_without_their_replies_cost_no_memory(tree, serve, bus, client):
    tree.add_infiniband("mlx5_0")
    daemon = serve().daemon

    def flood():
        for _ in range(20):
            leaver = Client(bus.connect())
            for _ in range(CALLS_PER_CONNECTION):
                leaver.start_reading_counters()
            leaver.connection.flush_sync(None)
            leaver.connection.close_sync(None)
            client.call_manager("FindPorts", "s", "mlx5_0")
        return daemon.status("RssAnon")

    warm = flood()
    assert flood() - warm < 1024


def test_an_oversized_argument_is_refused(tree, serve, client):
    tree.add_infiniband("mlx5_0")
    path = serve().model.path("mlx5_0/1")
    with refused("LimitsExceeded"):
        client.start_reading_counters(*[path] * 100_000).result()
    with refused("LimitsExceeded"):
        client.find_ports("x" * 2**20)


def test_a_subscriber_that_never_reads_holds_nobody_up(tree, serve, bus, cleanup):
    port = tree.add_roce("mlx5_0", "eth0").port()
    mirror = serve()
    # These signals are several times what its socket holds.
    with cleanup(BusctlWitness(bus)).paused():
        for generation in range(1, 5):
            for index in range(2, 402):
                port.set_gid(index, f"2001:db8:{generation}::{index}", netdev="eth0")
            mirror.wait_event("gid-added", gid=f"2001:db8:{generation}::401")
        mirror.wait_until_equal_to_daemon()
    assert len(mirror.events) > 2500


@pytest.mark.slow
def test_a_bus_that_stalls_loses_no_signal(tree, serve, bus):
    mirror = serve()
    with bus.paused():
        for number in range(150):
            tree.add_infiniband(f"mlx5_{number}", states=["active"] * 2)
        wait_until(lambda: "150 devices" in mirror.daemon.notifications[-1], "the daemon to carry on")
    mirror.wait_for("mlx5_149/2")
    mirror.wait_until_equal_to_daemon()
    assert len(mirror.select("device-added")) == 150


def test_the_daemon_fails_when_the_bus_goes_away(tree, start_daemon, bus):
    tree.add_infiniband("mlx5_0")
    daemon = start_daemon(tree)
    bus.kill()
    assert daemon.wait() > 0
    assert "bus" in daemon.output.splitlines()[-1]


def test_far_more_counter_files_than_descriptors(tree, serve):
    names = [f"mlx5_{number}" for number in range(40)]
    for name in names:
        tree.add_infiniband(name)
    mirror = serve(wrapper=("prlimit", "--nofile=128"), Interval="100ms")
    for name in names:
        mirror.wait_for(f"{name}/1", State="active", RxBytes=0, Health="ok")


@pytest.mark.without_sanitizers
def test_running_out_of_descriptors_removes_no_device(tree, serve, client):
    port = tree.add_infiniband("mlx5_0").port()
    mirror = serve(Interval="20ms")
    limits = resource.prlimit(mirror.daemon.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(mirror.daemon.pid, resource.RLIMIT_NOFILE, (3, limits[1]))
    mirror.daemon.wait_for_output(os.strerror(errno.EMFILE))
    port.write(lid="0x2a")
    assert list(client.model().ports) == ["mlx5_0/1"]

    resource.prlimit(mirror.daemon.pid, resource.RLIMIT_NOFILE, limits)
    mirror.wait_for("mlx5_0/1", Lid=42, State="active", LinkDowns=0, Health="ok")
    mirror.wait_for_faults("mlx5_0")
    assert mirror.select("device-removed", "gid-removed") == []
