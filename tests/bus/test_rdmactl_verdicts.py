"""rdmactl wait and check."""

import json

import pytest

from harness import rdmactl
from harness.rdmactl import assert_refused, attempt, parsed, text


def look_once(bus, *arguments):
    return attempt(bus, "wait", "--timeout", "0", *arguments)


def verdict(bus, *arguments):
    """The exit status, and the code of each finding."""
    result = attempt(bus, "check", "--json", *arguments)
    return result.returncode, [finding["code"] for finding in json.loads(result.stdout)["findings"]]


def test_wait_outlasts_a_missing_daemon_device_and_gid(bus, tree, serve, cleanup):
    waiter = cleanup(rdmactl.start(bus, "wait", "eth4", "--family", "ipv4", "--json"))
    assert_refused(look_once(bus), 1, "rdmad is not running")
    mirror = serve()
    assert_refused(look_once(bus, "eth4"), 1, "eth4 does not exist")
    device = tree.add_roce("mlx5_0", "eth4", ["fd00::1"])
    mirror.wait_for("mlx5_0/1", Ready=True)
    assert_refused(look_once(bus, "eth4", "--family", "ipv4"), 1, "mlx5_0/1 has no ipv4 GID")
    assert waiter.running

    device.port().set_roce_address(4, "192.0.2.1", "eth4")
    assert waiter.wait() == 0
    assert [port["device"] for port in json.loads(waiter.output)["ports"]] == ["mlx5_0"]


def test_wait_needs_all_that_is_named_or_a_count(bus, tree, serve):
    tree.add_infiniband("ib", states=("active", "init"))
    tree.add_roce("roce", "eth0")
    serve()
    for enough in ([], ["ib/1"], ["ib", "gone", "--count", "1"], ["--expected"]):
        assert look_once(bus, *enough).returncode == 0
    assert_refused(look_once(bus, "ib"), 1, "ib/2 is init (link-up), likely because no subnet manager")
    assert_refused(look_once(bus, "roce"), 1, "roce/1 has no usable GID")
    assert_refused(attempt(bus, "wait", "--count", "2", "--timeout", "50ms"), 1, "after 50ms: 1 of 2 ports ready")


def test_wait_for_the_expected_ports(bus, tree, serve, cleanup):
    tree.add_infiniband("mlx5_0")
    serve(Expected="mlx5_0/1 mlx5_1/1")
    waiter = cleanup(rdmactl.start(bus, "wait", "--expected"))
    assert_refused(look_once(bus, "--expected"), 1, "mlx5_1/1 does not exist")
    tree.add_infiniband("mlx5_1")
    assert (waiter.wait(), waiter.output) == (0, "")


def test_wait_times_out_on_a_daemon_that_is_stuck(bus, serve):
    with serve().daemon.paused():
        assert_refused(look_once(bus), 1, "rdmad does not answer")


def test_check_passes_a_healthy_host_with_an_unused_port(bus, tree, serve):
    tree.add_infiniband("mlx5_0", states=("active", "down"))
    serve()
    expectations = ["--count", "1", "--rate", "100", "--link-layer", "InfiniBand", "--firmware", "28.39.1002"]
    assert text(bus, "check", *expectations) == text(bus, "check", "mlx5_0") == "OK: 1 active port\n"
    assert parsed(bus, "check") == {"status": "ok", "active_ports": 1, "findings": []}
    assert verdict(bus, "mlx5_0/2") == (2, ["port-not-active"])


@pytest.mark.parametrize("options, code", [
    (["--rate", "400"], "rate-too-low"), (["--link-layer", "ethernet"], "wrong-link-layer"),
    (["--firmware", "1.0"], "wrong-firmware"), (["--mtu", "4096"], "mtu-too-small"),
    (["--count", "2"], "too-few-ports"),
])
def test_a_missed_expectation_is_critical(bus, tree, serve, options, code):
    tree.add_infiniband("mlx5_0")
    serve()
    assert verdict(bus, *options) == (2, [code])


def test_with_a_count_other_ports_may_differ(bus, tree, serve):
    tree.add_infiniband("fabric")
    tree.add_roce("storage", "eth0", ["192.0.2.1"])
    serve()
    assert verdict(bus, "--link-layer", "infiniband", "--count", "1") == (0, [])
    assert verdict(bus, "--link-layer", "infiniband", "--count", "2") == (2, ["wrong-link-layer", "too-few-ports"])


def test_check_explains_init_at_once(bus, tree, serve):
    mirror = serve()
    tree.add_infiniband("mlx5_0", states=("active", "init"))
    mirror.wait_for("mlx5_0/2", State="init", HealthReasons=[])
    result = attempt(bus, "check")
    assert (result.returncode, result.stdout) == (1, (
        "WARNING: mlx5_0/2: The port is not active. Seen: init (link-up). Expected: active. "
        "Likely cause: no subnet manager is running on this fabric.\n"
    ))


def test_a_host_with_no_active_port_is_critical(bus, serve):
    serve()
    assert verdict(bus) == (2, ["no-active-port"])


def test_check_passes_on_the_findings_of_the_daemon_worst_first(bus, tree, serve):
    tree.add_infiniband("mlx5_0").port().set_counters(link_downed=255)
    serve(Expected="mlx5_9/1").wait_for_health("mlx5_0/1", "warning", "counter-saturated")
    assert verdict(bus) == (2, ["port-missing", "counter-saturated"])
    assert verdict(bus, "mlx5_0") == (1, ["counter-saturated"])
    assert verdict(bus, "mlx5_0", "mlx5_7/1") == (2, ["port-missing", "counter-saturated"])
