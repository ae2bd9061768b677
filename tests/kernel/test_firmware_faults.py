"""Firmware that hangs or fails."""

import signal
import time

import pytest

from harness import guest
from harness.api import codes
from harness.guest import hca
from harness.kernel_view import wait_until_equal_to_kernel
from harness.waiting import TIMEOUT, wait_equal, wait_until

WORKERS = 16
MOST_WORKERS = 128
HANG = 4 * 10**9
EIO = 5
SMALL = "gids=1 pkeys=1 hw=none"


def sleeping_queries():
    return {port: queries["waiting"] for port, queries in guest.firmware_queries().items() if queries["waiting"]}


def assert_keeps_updating(mirror, client, value):
    hca(f"set healthy port_rcv_data={value} lid={value}")
    mirror.wait_for("healthy/1", Lid=value, RxBytes=4 * value, Health="ok")
    assert client.read_counters("healthy/1")["RxBytes"] == 4 * value


@pytest.mark.parametrize("seconds", [0, pytest.param(30, marks=pytest.mark.slow)])
def test_a_hung_device_is_stale_and_the_others_carry_on(serve, client, seconds):
    hca("add healthy driver=mlx5_core", "add hung driver=mlx5_core port_rcv_data=10")
    mirror = serve(Interval="300ms", StaleAfter="2s")
    mirror.wait_for("hung/1", RxBytes=40)
    hca(f"set hung pma_delay_us={HANG} port_rcv_data=20")
    end = time.monotonic() + seconds

    ((code, _, extras),) = mirror.wait_for("hung", Stale=True)["Faults"]
    mirror.wait_for_health("hung/1", "critical", "device-stale")
    sample = client.read_counters("hung/1")
    assert (code, sample["Stale"], sample["RxBytes"]) == ("stale", True, 40)
    assert sample["SampleTimeUsec"] < time.monotonic() * 1e6 - 2e6 and extras["since_usec"] > 0

    value = 100
    while value == 100 or time.monotonic() < end:
        value += 1
        assert_keeps_updating(mirror, client, value)
    assert sleeping_queries() == {"hung/1": 1}

    guest.release_firmware()
    mirror.wait_for("hung", Stale=False, Faults=[])
    mirror.wait_for("hung/1", RxBytes=80, Health="ok")


@pytest.mark.parametrize("query", ["pma", pytest.param("port", marks=pytest.mark.slow)])
def test_more_hung_devices_than_workers(serve, client, query):
    hung = [f"hung{number}" for number in range(WORKERS + 4)]
    hca("add healthy driver=mlx5_core", *(f"add {name} {SMALL}" for name in hung))
    mirror = serve(Interval="1s", PollInterval="1s", StaleAfter="2s")
    hca(*(f"set {name} {query}_delay_us={HANG}" for name in hung))
    for name in hung:
        mirror.wait_for(name, Stale=True)
    assert_keeps_updating(mirror, client, 100)
    assert sleeping_queries() == {f"{name}/1": 1 for name in hung}

    guest.release_firmware()
    wait_equal(lambda: [name for name, device in mirror.model.devices.items() if device["Faults"]], [])
    wait_until_equal_to_kernel(mirror)


@pytest.mark.slow
def test_workers_are_replaced_only_up_to_the_cap(serve, client):
    hung = [f"hung{number}" for number in range(MOST_WORKERS + 4)]
    hca(*(f"add {name} link=efa pma=none hw=efa" for name in hung))
    mirror = serve(Interval="off", StaleAfter="500ms")
    hca(*(f"set {name} hw_delay_us={HANG}" for name in hung))
    client.start_reading_counters().result()
    wait_equal(lambda: len(sleeping_queries()), MOST_WORKERS)
    assert all(sample["Stale"] for sample in client.start_reading_counters().result().values())
    assert mirror.daemon.status("Threads") <= MOST_WORKERS + 3

    guest.release_firmware()
    wait_until(lambda: not any(device["Stale"] for device in mirror.model.devices.values()), "all to recover")
    wait_until(lambda: mirror.daemon.status("Threads") <= WORKERS + 3, "the extra workers to end", 2 * TIMEOUT)


def test_a_device_that_hangs_from_the_start_does_not_hold_up_the_start(serve):
    hca("add healthy", "add hung", f"set hung port_delay_us={HANG}")
    mirror = serve(StaleAfter="2s")
    mirror.wait_for("healthy/1", State="active")
    mirror.wait_for("hung", Stale=True)
    guest.release_firmware()
    mirror.wait_for("hung/1", State="active", Health="ok")


@pytest.mark.without_sanitizers
def test_sigterm_ends_all_that_the_kernel_allows_while_a_read_hangs(serve):
    hca("add hung")
    daemon = serve(Interval="100ms").daemon
    hca(f"set hung pma_delay_us={HANG}")
    wait_until(sleeping_queries, "a read to hang")
    daemon.signal(signal.SIGTERM)
    wait_until(lambda: "Z" in daemon.thread_states(), "all but the stuck thread to end")
    guest.release_firmware()
    assert daemon.wait() == 0


@pytest.mark.parametrize("count", [2, pytest.param(WORKERS + 4, marks=pytest.mark.slow)])
def test_failing_devices_are_backed_off_and_logged_once(serve, client, count):
    failing = [f"failing{number:02}" for number in range(count)]
    hca("add healthy", *(f"add {name} gids=1 pkeys=1" for name in failing))
    mirror = serve(Interval="500ms", PollInterval="500ms")
    hca(*(f"set {name} port_error={EIO} pma_error={EIO} hw_error={EIO}" for name in failing))
    for name in failing:
        mirror.wait_for_faults(name, "port-unreadable", "counters-unreadable")
        assert codes(mirror.model.ports[f"{name}/1"]["HealthReasons"]) == ["port-unreadable"]
    assert_keeps_updating(mirror, client, 100)

    lines = len(mirror.daemon.lines_with(failing[0]))
    queries = guest.wait_for_queries("healthy/1", "hw", 8)
    assert queries[f"{failing[0]}/1"] <= 4
    assert 0 < lines == len(mirror.daemon.lines_with(failing[0]))

    guest.release_firmware()
    client.call_manager("Refresh")
    for name in failing:
        mirror.wait_for_faults(name)
        mirror.wait_for(f"{name}/1", State="active", LinkDowns=0, Health="ok")


def test_one_failing_port_hides_no_other(serve):
    hca("add hca ports=3", f"set hca/2 port_error={EIO}", "set hca/3 lid=33")
    mirror = serve(PollInterval="100ms")
    mirror.wait_for_faults("hca", "port-unreadable")
    mirror.wait_for("hca/2", Health="unknown")
    mirror.wait_for("hca/3", State="active", Lid=33, Health="ok")


@pytest.mark.parametrize("exclusion", [{"ExcludeNames": "noisy*"}, {"ExcludePciAddresses": "0000:00:01.0"}])
def test_an_excluded_device_is_never_read(serve, client, exclusion):
    hca("add healthy", "add noisy0 pci=0000:00:01.0")
    before = guest.firmware_queries()["noisy0/1"]
    mirror = serve(Interval="100ms", PollInterval="100ms", ResyncInterval="200ms", **exclusion)
    client.call_manager("Refresh")
    guest.wait_for_queries("healthy/1", "hw", 3)
    assert list(mirror.model.devices) == ["healthy"]
    assert guest.firmware_queries()["noisy0/1"] == before


def test_a_caller_that_joins_a_long_sweep_gets_every_port_afresh(serve, client):
    hca(f"add slow ports=2 {SMALL}")
    serve(Interval="off", MinimumAge="1ms")
    path = client.port_path("slow/1")
    hca(f"set slow/2 pma_delay_us={HANG}")
    first = client.start_reading_counters()
    wait_equal(sleeping_queries, {"slow/2": 1})
    hca("set slow/1 port_rcv_data=7")
    second = client.start_reading_counters(path)
    # Answered in order, so the daemon has the call by now.
    client.port_path("slow/1")
    hca("set slow/2 pma_delay_us=0")
    first.result()
    # If the hang outlasted its patience, the daemon says so instead.
    sample = second.result()[path]
    assert sample.get("Stale") or sample["RxBytes"] == 28
