"""Anyone may read; changes need root or polkit's consent."""

from pathlib import Path

import pytest

from harness import guest
from harness.api import COUNTERS, SERVICE
from harness.process import run
from harness.system import AS_ORDINARY_USER, MANAGER_OBJECT, on_both_buses, systemctl
from harness.waiting import wait_equal

RULE = Path("/etc/polkit-1/rules.d/10-test.rules")
POLKIT_ACTIVATION = Path("/usr/share/dbus-1/system-services/org.freedesktop.PolicyKit1.service")
METHODS_BY_ACTION = {
    "refresh": {"Refresh"},
    "reload": {"Reload"},
    "configure-counters": {"SetOptional", "SetQpCounterMode"},
}
EVERY_CHANGE = set().union(*METHODS_BY_ACTION.values())


@pytest.fixture
def port(serve):
    guest.hca("add mlx5_0 driver=mlx5_core")
    return serve().model.path("mlx5_0/1")


def allowed_changes(port, *user):
    """The methods that succeed. The others must have been refused, not have failed."""
    calls = [
        (*MANAGER_OBJECT, "Refresh"),
        (*MANAGER_OBJECT, "Reload"),
        (SERVICE, port, COUNTERS, "SetOptional", "a{sb}", "1", "cc_rx_ce_pkts", "true"),
        (SERVICE, port, COUNTERS, "SetQpCounterMode", "as", "1", "type"),
    ]
    results = {call[3]: run(*user, "busctl", "call", *call, check=False) for call in calls}
    assert {result.stderr for result in results.values()} <= {"", "Call failed: Access denied\n"}
    return {method for method, result in results.items() if result.returncode == 0}


def optional_counter_is_enabled():
    return "cc_rx_ce_pkts" in run("rdma", "statistic", "mode").stdout


@on_both_buses
def test_ordinary_user_reads_and_subscribes(port, start_monitor):
    assert "mlx5_0" in run(*AS_ORDINARY_USER, "rdmactl", "list").stdout
    assert "symbol_error" in run(*AS_ORDINARY_USER, "rdmactl", "counters", "--json").stdout
    assert "SelectGid" in run(*AS_ORDINARY_USER, "busctl", "introspect", SERVICE, port).stdout

    monitor = start_monitor(*AS_ORDINARY_USER)
    guest.hca("set mlx5_0/1 state=down")
    monitor.wait_for_output("mlx5_0")


@on_both_buses
def test_polkit_rule_grants_its_action_alone(port):
    assert allowed_changes(port, *AS_ORDINARY_USER) == set()
    assert not optional_counter_is_enabled()
    try:
        for action, methods in METHODS_BY_ACTION.items():
            RULE.write_text(
                "polkit.addRule(function(action, subject) {\n"
                f'    if (action.id == "{SERVICE}.{action}" && subject.user == "nobody")\n'
                "        return polkit.Result.YES;\n"
                "});\n"
            )
            wait_equal(lambda: allowed_changes(port, *AS_ORDINARY_USER), methods)
    finally:
        RULE.unlink()
        systemctl("stop", "polkit.service")
    assert optional_counter_is_enabled()


def test_without_polkit_only_root_passes(bus, port):
    activation = POLKIT_ACTIVATION.read_text()
    POLKIT_ACTIVATION.unlink()
    try:
        bus.reload()
        systemctl("stop", "polkit.service")
        assert allowed_changes(port, *AS_ORDINARY_USER) == set()
        assert allowed_changes(port) == EVERY_CHANGE
        assert systemctl("is-active", "polkit.service", check=False).stdout == "inactive\n"
    finally:
        POLKIT_ACTIVATION.write_text(activation)
        bus.reload()
