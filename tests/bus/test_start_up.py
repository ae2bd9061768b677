"""Starting and stopping, and what is said when the daemon cannot start."""

import pytest

from harness.daemon import Daemon
from harness.paths import RDMAD
from harness.process import run


def failure(*arguments, env):
    """Gives the one line with which the daemon refuses to start."""
    result = run(RDMAD, *arguments, check=False, env=env)
    assert result.returncode > 0
    (line,) = (result.stdout + result.stderr).splitlines()
    return line


@pytest.mark.parametrize("arguments, cause", [
    (["--frobnicate"], "--frobnicate"),
    (["surplus"], "surplus"),
    (["--bus", "tram"], "tram"),
    (["--sysfs-root"], "--sysfs-root"),
    (["--sysfs-root", "/no/such/tree"], "/no/such/tree"),
    (["--sysfs-root", __file__], __file__),
    (["--config", "/no/such/file.conf"], "/no/such/file.conf"),
])
def test_bad_arguments_are_named(bus, arguments, cause):
    assert cause in failure(*arguments, env=bus.environment)


def test_a_missing_bus_is_named(bus, tree, tmp_path):
    environment = {**bus.environment, "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={tmp_path}/none"}
    assert "bus" in failure("--sysfs-root", tree, env=environment)


def test_a_second_daemon_leaves_the_first_alone(bus, tree, serve, client):
    first = serve()
    assert "org.rdmad.Rdma1" in failure("--sysfs-root", tree, env=bus.environment)
    assert client.model().manager["InstanceId"] == first.model.manager["InstanceId"]


def test_the_session_bus_can_be_chosen(bus, tree, tmp_path, client, cleanup):
    only_session = ("env", f"DBUS_SESSION_BUS_ADDRESS={bus.address}", f"DBUS_SYSTEM_BUS_ADDRESS={bus.address}.no")
    cleanup(Daemon(bus, tmp_path / "rdmad.conf", tree, only_session, ("--bus", "session"))).wait_ready()
    assert client.model().manager["Source"] == "tree"


def test_ready_means_that_the_devices_are_there(tree, start_daemon, client):
    for number in range(40):
        tree.add_infiniband(f"mlx5_{number}")
    daemon = start_daemon(tree)
    assert [port["State"] for port in client.model().ports.values()] == ["active"] * 40
    assert any(line.startswith("STATUS=") and "40" in line for line in daemon.notifications)


def test_each_start_is_a_new_instance(tree, start_daemon, client):
    instances = set()
    for _ in range(2):
        daemon = start_daemon(tree)
        instances.add(client.model().manager["InstanceId"])
        assert daemon.stop() == 0
    assert len(instances) == 2
