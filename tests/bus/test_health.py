"""The health rules, in a tree."""

import pytest

from harness.api import codes
from harness.example_host import build_example_host
from harness.model import subset
from harness.waiting import wait_equal

PORT = "mlx5_0/1"


@pytest.fixture
def device(tree):
    return tree.add_infiniband("mlx5_0", states=("active", "down"))


def flap(mirror, port):
    for state in "down", "active":
        port.set_state(state)
        mirror.wait_for(PORT, State=state)


def test_a_healthy_host_raises_nothing(tree, serve, reread):
    build_example_host(tree)
    other = tree.add_infiniband("other")
    mirror = serve(Interval="20ms", SettleTime=0, InitTimeout=0)
    mirror.wait_for(PORT, RxBytesPerSecond=0)
    reread(mirror, other)
    assert subset(mirror.model.manager, ["Health", "HealthReasons"]) == {"Health": "ok", "HealthReasons": []}
    assert mirror.events == []


def test_a_port_that_was_never_up_is_unused_unless_it_is_expected(device, serve):
    mirror = serve()
    mirror.wait_for_health("mlx5_0/2", "unused")
    assert mirror.model.manager["Health"] == "ok"
    mirror.daemon.reload(Expected="mlx5_0/2")
    mirror.wait_for_health("mlx5_0/2", "critical", "port-down")
    mirror.wait_for("mlx5_0/2", Expected=True)


def test_a_port_that_went_down_makes_the_host_critical(device, serve):
    mirror = serve()
    device.port().set_state("down")
    mirror.wait_event("health", device="mlx5_0", port=1, old="ok", new="critical", reasons=["port-down"])
    wait_equal(lambda: mirror.model.manager["Health"], "critical")
    ((code, _, extras),) = mirror.model.manager["HealthReasons"]
    assert (code, extras["device"], extras["port"], extras["severity"]) == ("port-down", "mlx5_0", 1, "critical")


def test_a_cable_that_is_pulled_twice_is_two_episodes(device, serve):
    mirror = serve()
    for _ in range(2):
        flap(mirror, device.port())
    mirror.expect(*(("health", {"port": 1, "new": new}) for new in ["critical", "warning"] * 2), only={"port": 1})
    mirror.wait_for(PORT, LinkDowns=2)


def test_a_warning_holds_and_then_clears_itself(device, serve):
    mirror = serve(WarningHold="500ms")
    flap(mirror, device.port())
    raised = mirror.wait_event("health", port=1, new="warning", reasons=["went-down"])
    cleared = mirror.wait_event("health", port=1, new="ok")
    assert cleared.realtime_usec - raised.realtime_usec > 400_000


def test_flapping(device, serve):
    mirror = serve(FlapCount=2, WarningHold="1ms")
    flap(mirror, device.port())
    mirror.wait_for_health(PORT, "ok")
    flap(mirror, device.port())
    mirror.wait_for_health(PORT, "warning", "flapping")
    mirror.daemon.reload(FlapWindow="1ms")
    mirror.wait_for_health(PORT, "ok")


def test_link_up_without_a_subnet_manager(tree, serve):
    mirror = serve(InitTimeout="1h")
    tree.add_infiniband("mlx5_0", states=("init",))
    mirror.wait_for(PORT, State="init", PhysicalState="link-up", Ready=False, HealthReasons=[])
    mirror.daemon.reload(InitTimeout="100ms")
    ((_, _, extras),) = mirror.wait_for_health(PORT, "warning", "stuck-in-init")
    assert (extras["seen"], extras["expected"]) == ("init", "active") and "subnet manager" in extras["cause"]


def test_rate_and_width_below_what_the_port_had(device, serve):
    mirror = serve()
    device.port().write(rate="25 Gb/sec (1X EDR)")
    findings = mirror.wait_for_health(PORT, "warning", "rate-degraded", "width-degraded")
    assert [(extras["seen"], extras["expected"]) for _, _, extras in findings] == [
        ("25 Gb/s", "100 Gb/s"), ("1X", "4X")
    ]
    device.port().write(rate="100 Gb/sec (4X EDR)")
    mirror.wait_for_health(PORT, "ok")


@pytest.mark.parametrize("setting, code", [
    ({"ExpectedRateGbps": 200}, "rate-degraded"), ({"ExpectedWidthLanes": 8}, "width-degraded"),
])
def test_a_missed_expectation_is_critical(device, serve, setting, code):
    serve(**setting).wait_for_health(PORT, "critical", code)


@pytest.mark.parametrize("link", [{"current_link_width": 8}, {"current_link_speed": "8.0 GT/s PCIe"}])
def test_a_degraded_pcie_link(device, serve, link):
    mirror = serve()
    device.function.write(link)
    mirror.wait_for_health(PORT, "warning", "pcie-degraded")
    mirror.daemon.reload(CheckPcie="no")
    mirror.wait_for_health(PORT, "ok")


def test_errors_warn_only_above_their_limit(device, serve):
    mirror = serve(Interval="20ms", ErrorLimit="symbol_error 10/1h")
    mirror.wait_for(PORT, RxBytes=0)
    device.port().set_counters(symbol_error=6)
    mirror.expect(("counter-errors", {"increases": {"symbol_error": 6}}), among=("counter-errors", "health"))
    device.port().set_counters(symbol_error=12)
    ((_, _, extras),) = mirror.wait_for_health(PORT, "warning", "errors-rising")
    assert extras["counter"] == "symbol_error"


def test_errors_from_before_the_daemon_started_do_not_warn(device, serve):
    device.port().set_counters(symbol_error=5000)
    mirror = serve(Interval="20ms")
    mirror.wait_for(PORT, RxBytesPerSecond=0)
    mirror.catch_up()
    assert mirror.events == []


def test_ipoib_down_on_an_active_port(tree, device, serve):
    netdev = tree.add_ipoib("ib0", device)
    mirror = serve(SettleTime="50ms")
    netdev.write(carrier=0)
    mirror.wait_for_health(PORT, "warning", "ipoib-down")
    netdev.write(carrier=1)
    mirror.wait_for_health(PORT, "ok")


def test_a_standby_member_is_fine_and_a_dead_one_costs_the_bond_its_redundancy(tree, serve, reread):
    tree.add_roce("mlx5_0", "eth0", ["192.0.2.1"])
    standby = tree.add_roce("mlx5_1", "eth1")
    tree.add_bond("bond0", ["eth0", "eth1"], active="eth0")
    mirror = serve(SettleTime=0)
    reread(mirror, standby)
    assert mirror.model.manager["Health"] == "ok"

    tree.netdev("eth1").write(carrier=0)
    standby.port().set_state("down")
    for port in PORT, "mlx5_1/1":
        mirror.wait_for_health(port, "warning", "bond-degraded")


def test_removing_a_virtual_function_is_no_fault(tree, serve):
    physical = tree.add_roce("mlx5_0", "eth0")
    virtual = tree.add_roce("vf", "eth1", function=tree.add_virtual_function(physical.function, 0, "0000:01:00.2"))
    mirror = serve(SettleTime="1h")
    virtual.port().set_state("down")
    mirror.wait_for("vf/1", State="down")
    virtual.remove()
    mirror.expect(("device-removed", {"device": "vf"}), among=("device-removed", "health"))


def test_an_expected_port_is_missing(tree, serve):
    mirror = serve(Expected="mlx5_0/1 ib7")
    assert mirror.model.manager["ExpectedPorts"] == ["mlx5_0/1", "ib7"]
    assert (mirror.model.manager["Health"], codes(mirror.model.manager["HealthReasons"])) == (
        "critical", ["port-missing"] * 2
    )
    tree.add_ipoib("ib7", tree.add_infiniband("mlx5_0"))
    wait_equal(lambda: mirror.model.manager["Health"], "ok")
    mirror.wait_event("health", old="critical", new="ok")


def test_an_expected_netdev_of_an_expected_port_comes_late(tree, serve):
    device = tree.add_infiniband("mlx5_0")
    mirror = serve(Expected="mlx5_0/1 ib0")
    assert mirror.model.manager["Health"] == "critical"
    tree.add_ipoib("ib0", device)
    wait_equal(lambda: mirror.model.manager["Health"], "ok")
