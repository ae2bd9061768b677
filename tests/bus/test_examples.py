"""The integrations in docs/examples, run against the real daemon."""

import os
import re

import pytest
from gi.repository import Gio, GLib

from harness.bus import Bus
from harness.paths import RDMACTL, SOURCE
from harness.process import Process, run
from harness.waiting import wait_until

EXAMPLES = SOURCE / "docs/examples"
NOTIFICATIONS = Gio.DBusNodeInfo.new_for_xml("""
    <node><interface name="org.freedesktop.Notifications"><method name="Notify">
      <arg type="s"/><arg type="u"/><arg type="s"/><arg type="s"/><arg type="s"/>
      <arg type="as"/><arg type="a{sv}"/><arg type="i"/><arg type="u" direction="out"/>
    </method></interface></node>
""").interfaces[0]


@pytest.fixture
def environment(bus):
    return {**bus.environment, "PATH": f"{RDMACTL.parent}:{os.environ['PATH']}"}


@pytest.fixture
def infiniband(tree):
    return tree.add_infiniband("mlx5_0").port()


@pytest.fixture
def roce(tree):
    return tree.add_roce("mlx5_1", "eth1", ["10.0.0.1"]).port()


def recipes():
    """Each command of the cookbook, with the output that it shows."""
    blocks = re.findall(r"```console\n(.*?)```", (EXAMPLES / "busctl.md").read_text(), re.DOTALL)
    return [recipe for block in blocks for recipe in re.findall(r"\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block)]


def test_cookbook_shows_what_its_commands_print(infiniband, roce, serve, environment):
    serve()
    commands, outputs = zip(*recipes())
    script = "\necho ---\n".join(commands)
    printed = run("bash", "-e", "-o", "pipefail", "-c", script, env=environment).stdout
    assert printed.split("---\n") == list(outputs)


def test_cookbook_recipe_follows_events(infiniband, serve, environment, cleanup):
    serve()
    (command,) = re.findall(r"```sh\n(gdbus monitor.*)\n", (EXAMPLES / "busctl.md").read_text())
    monitor = cleanup(Process(*command.split(), env=environment))
    monitor.wait_for_output("is owned by")
    infiniband.set_state("down")
    monitor.wait_for_output("Manager.Event ('port-state'")


class Desktop:
    """A notification server. `shown` maps each notification on the screen to its summary, body and urgency."""

    def __init__(self, session):
        self.shown = {}
        connection = session.connect()
        connection.register_object("/org/freedesktop/Notifications", NOTIFICATIONS, self._notify)
        connection.call_sync(
            "org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus", "RequestName",
            GLib.Variant("(su)", (NOTIFICATIONS.name, 0)), None, Gio.DBusCallFlags.NONE, -1,
        )

    def _notify(self, _connection, _sender, _path, _interface, _method, arguments, invocation):
        _program, replaces, _icon, summary, body, _actions, hints, _timeout = arguments.unpack()
        number = replaces or len(self.shown) + 1
        self.shown[number] = summary, body, hints["urgency"]
        invocation.return_value(GLib.Variant("(u)", (number,)))

    def wait_for(self, summary):
        """Gives the body and the urgency."""
        return wait_until(lambda: [rest for first, *rest in self.shown.values() if first == summary], summary)[0]


def test_notifier_tells_of_health_and_devices_across_a_restart(tree, infiniband, start_daemon, environment, cleanup):
    settings = {"PollInterval": "20ms", "Expected": "mlx5_0/1"}
    daemon = start_daemon(tree, **settings)
    session = cleanup(Bus())
    desktop = Desktop(session)
    environment["DBUS_SESSION_BUS_ADDRESS"] = session.address
    cleanup(Process(EXAMPLES / "desktop-notifier", env=environment)).wait_for_output("Watching")

    infiniband.set_state("down")
    body, urgency = desktop.wait_for("RDMA port mlx5_0/1: critical")
    assert "down" in body and urgency == 2
    infiniband.set_state("active")
    desktop.wait_for("RDMA port mlx5_0/1: warning")
    assert len(desktop.shown) == 1

    daemon.stop()
    start_daemon(tree, **settings)
    device = tree.add_infiniband("mlx5_5")
    desktop.wait_for("RDMA device mlx5_5 added")
    device.remove()
    desktop.wait_for("RDMA device mlx5_5 removed")


@pytest.fixture
def dispatch(environment, tmp_path):
    """dispatch(interface, action) runs the script as NetworkManager does, and gives the files that it keeps."""
    directory = tmp_path / "rdma-gid"

    def call(*arguments):
        run(EXAMPLES / "networkmanager-dispatcher", *arguments, env={**environment, "RDMA_GID_DIR": str(directory)})
        return {path.name: dict(line.split("=") for line in path.read_text().split()) for path in directory.glob("*")}

    return call


def test_dispatcher_maps_each_interface_to_its_own_gid(tree, roce, serve, dispatch):
    tree.add_netdev("eth1.7", lowers=["eth1"])
    roce.set_roce_address(4, "10.7.0.1", "eth1.7")
    serve()
    port = {"RDMA_DEVICE": "mlx5_1", "RDMA_PORT": "1"}
    parent = {"eth1": {**port, "RDMA_GID_INDEX": "3"}}
    assert dispatch("eth1", "up") == parent
    assert dispatch("eth1.7", "up") == {**parent, "eth1.7": {**port, "RDMA_GID_INDEX": "5"}}
    assert dispatch("eth1.7", "down") == parent


def test_dispatcher_handles_ipoib_and_ignores_other_interfaces(tree, serve, dispatch):
    tree.add_ipoib("ib0", tree.add_infiniband("mlx5_0"))
    tree.add_netdev("wlan0")
    serve()
    assert dispatch("wlan0", "up") == {}
    assert dispatch("ib0", "up") == {"ib0": {"RDMA_DEVICE": "mlx5_0", "RDMA_PORT": "1", "RDMA_GID_INDEX": "0"}}


def test_prolog_fails_unless_the_ports_are_known_to_work(infiniband, serve, environment):
    def prolog():
        return run(EXAMPLES / "slurm-prolog", env={**environment, "SLURM_JOB_ID": "42"}, check=False)

    assert prolog().returncode != 0

    mirror = serve()
    healthy = prolog()
    assert (healthy.returncode, healthy.stderr) == (0, "")

    infiniband.set_state("down")
    mirror.wait_for("mlx5_0/1", Health="critical")
    down = prolog()
    assert down.returncode != 0 and "job 42" in down.stderr and "mlx5_0/1" in down.stderr

    infiniband.set_state("active")
    mirror.wait_for("mlx5_0/1", Health="warning")
    recovered = prolog()
    assert recovered.returncode == 0 and "mlx5_0/1" in recovered.stderr
