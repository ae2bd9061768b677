"""Starting, reloading, crashing and stopping under systemd."""

import os
import shutil
import signal
from pathlib import Path

import pytest

from harness import guest
from harness.api import MANAGER, MANAGER_PATH, SERVICE
from harness.process import Process, run
from harness.system import SETTINGS, journal, on_both_buses, systemctl, unit_property
from harness.waiting import wait_equal, wait_until

WAIT_ONLINE = "rdmad-wait-online.service"


def expected_ports(client):
    return client.get(MANAGER_PATH, MANAGER, "ExpectedPorts")


def name_is_owned():
    return run("busctl", "status", SERVICE, check=False).returncode == 0


def test_status_line_follows_the_host(serve):
    serve()
    guest.hca("add mlx5_0 driver=mlx5_core")
    wait_until(lambda: "1 device" in unit_property("StatusText"), "the status to count the device")


def test_feeds_the_watchdog(serve):
    override = Path("/etc/systemd/system/rdmad.service.d/watchdog.conf")
    override.parent.mkdir()
    override.write_text("[Service]\nWatchdogSec=12s\n")
    try:
        systemctl("daemon-reload")
        serve()
        started = int(unit_property("ActiveEnterTimestampMonotonic"))
        wait_until(lambda: int(unit_property("WatchdogTimestampMonotonic")) > started + 3_000_000, "a ping")
        assert unit_property("NRestarts") == "0"
    finally:
        shutil.rmtree(override.parent)
        systemctl("daemon-reload")


def test_reload_applies_a_good_file_and_fails_on_a_bad_one(serve, client):
    serve()
    process = unit_property("MainPID")
    SETTINGS.write_text("[Ports]\nExpected=mlx5_0/1\n")
    systemctl("reload", "rdmad.service")
    assert expected_ports(client) == ["mlx5_0/1"]

    SETTINGS.write_text("[Ports]\nExpected=mlx5_7/1\n[Counters]\nInterval=soon\n")
    assert systemctl("reload", "rdmad.service", check=False).returncode != 0
    assert expected_ports(client) == ["mlx5_0/1"]
    assert (unit_property("ActiveState"), unit_property("MainPID")) == ("active", process)
    wait_until(
        lambda: any(
            f"{SETTINGS}:4" in entry["MESSAGE"] and "Interval" in entry["MESSAGE"]
            for entry in journal("--unit=rdmad.service")
        ),
        "the journal to name the file, line and key",
    )


@on_both_buses
def test_comes_back_after_sigkill_and_clients_carry_on(cleanup, start_monitor):
    guest.hca("add mlx5_0 driver=mlx5_core state=init")
    systemctl("start", "rdmad.service")
    waiter = cleanup(Process("rdmactl", "wait", "mlx5_0/1"))
    monitor = start_monitor()

    os.kill(int(unit_property("MainPID")), signal.SIGKILL)
    wait_equal(lambda: (unit_property("NRestarts"), unit_property("ActiveState")), ("1", "active"))
    assert waiter.running and not monitor.lines_with("mlx5_0")
    guest.hca("set mlx5_0/1 state=active")
    assert waiter.wait() == 0
    monitor.wait_for_output("mlx5_0")


def test_stops_while_a_read_hangs_in_firmware(serve, client):
    guest.hca("add mlx5_0 driver=mlx5_core")
    serve()
    guest.hca("set mlx5_0/1 pma_delay_us=600000000")
    wait_until(lambda: client.read_counters("mlx5_0/1").get("Stale"), "a read to hang")

    # The kernel keeps the process until the read returns, but the daemon has to be gone before that.
    systemctl("stop", "--no-block", "rdmad.service")
    wait_until(lambda: not name_is_owned(), "the daemon to leave the bus")
    assert guest.firmware_queries()["mlx5_0/1"]["waiting"] == 1
    guest.release_firmware()
    wait_equal(lambda: (unit_property("ActiveState"), unit_property("Result")), ("inactive", "success"))


def test_journal_keeps_catalogued_events_across_a_restart(serve):
    guest.hca("add logged driver=mlx5_core")
    mirror = serve()
    guest.hca("set logged/1 state=down")
    mirror.wait_event("port-state", new="down")
    systemctl("stop", "rdmad.service")

    (entry,) = wait_until(lambda: journal("RDMA_DEVICE=logged", "RDMA_EVENT=port-state"), "the entry")
    assert (entry["RDMA_PORT"], entry["_SYSTEMD_UNIT"]) == ("1", "rdmad.service")
    explained = run("journalctl", "--catalog", f"MESSAGE_ID={entry['MESSAGE_ID']}", "RDMA_DEVICE=logged").stdout
    assert "Defined-By: rdmad" in explained and "Port 1 of logged" in explained


@pytest.mark.parametrize("expected, first_port", [("", "init"), ("mlx5_0/1 mlx5_0/2", "active")], ids=["any", "all"])
def test_wait_online_holds_until_the_ports_are_ready(serve, cleanup, expected, first_port):
    guest.hca("add mlx5_0 driver=mlx5_core ports=2 state=init", f"set mlx5_0/1 state={first_port}")
    mirror = serve(Expected=expected)
    start = cleanup(Process("systemctl", "start", WAIT_ONLINE))

    def waits_on_the_bus():
        return any(line.split()[2:3] == ["rdmactl"] for line in run("busctl", "list", "--unique").stdout.splitlines())

    wait_until(waits_on_the_bus, "rdmactl to connect")
    mirror.catch_up()
    assert unit_property("ActiveState", WAIT_ONLINE) == "activating"
    guest.hca("set mlx5_0/2 state=active")
    assert start.wait() == 0
    assert unit_property("ActiveState", WAIT_ONLINE) == "active"
