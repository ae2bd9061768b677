"""rdmactl monitor against a stand-in daemon, for what the real one and a healthy bus never do."""

import pytest
from gi.repository import Gio, GLib

from harness import rdmactl
from harness.api import MANAGER, MANAGER_PATH, OBJECT_MANAGER, ROOT_PATH, SERVICE
from harness.paths import SOURCE
from harness.waiting import wait_equal, wait_until

OBJECT_MANAGER_XML = f"""<node><interface name="{OBJECT_MANAGER}">
    <method name="GetManagedObjects"><arg type="a{{oa{{sa{{sv}}}}}}" direction="out"/></method>
</interface></node>"""


class StandIn:
    """Has only a history, which it gives out two events at a time."""

    def __init__(self, connection):
        self.connection = connection
        self.events = []
        self.snapshots = []
        manager_xml = (SOURCE / f"dbus/{MANAGER}.xml").read_text()
        for path, xml in ((ROOT_PATH, OBJECT_MANAGER_XML), (MANAGER_PATH, manager_xml)):
            (interface,) = Gio.DBusNodeInfo.new_for_xml(xml).interfaces
            connection.register_object(path, interface, self._answer, None, None)
        Gio.bus_own_name_on_connection(connection, SERVICE, Gio.BusNameOwnerFlags.NONE, self._acquired, None)
        self._has_name = False
        wait_until(lambda: self._has_name, "the name")

    def _acquired(self, *_):
        self._has_name = True

    def _answer(self, _connection, sender, _path, _interface, method, arguments, invocation):
        if method == "GetHistory":
            rest = self.events[arguments[1]:]
            invocation.return_value(GLib.Variant("(a(sotta{sv})bb)", (rest[:2], False, len(rest) > 2)))
            return
        manager = {"InstanceId": GLib.Variant("s", "one"), "LastSequence": GLib.Variant("t", len(self.events))}
        invocation.return_value(GLib.Variant("(a{oa{sa{sv}}})", ({MANAGER_PATH: {MANAGER: manager}},)))
        self.snapshots.append(sender)

    def record(self, kind, **details):
        self.events.append((kind, MANAGER_PATH, len(self.events) + 1, 0, details))
        return GLib.Variant("(sotta{sv})", self.events[-1])

    def announce(self, kind, **details):
        self.connection.emit_signal(None, MANAGER_PATH, MANAGER, "Event", self.record(kind, **details))


@pytest.fixture
def daemon(bus):
    return StandIn(bus.connect())


@pytest.fixture
def monitor(bus, daemon, cleanup):
    daemon.record("earlier")
    process = cleanup(rdmactl.start(bus, "monitor"))
    wait_until(lambda: daemon.snapshots, "the monitor to subscribe")
    return process


def test_dropped_signals_are_filled_in_and_the_inventory_is_read_again(daemon, monitor):
    daemon.announce("first")
    for number in range(4):
        daemon.record(f"dropped-{number}")
    daemon.announce("next")
    daemon.announce("last")
    wait_equal(
        lambda: monitor.output.split(),
        ["[FIRST]", "[DROPPED_0]", "[DROPPED_1]", "[DROPPED_2]", "[DROPPED_3]", "[NEXT]", "[LAST]"],
    )
    assert len(daemon.snapshots) == 2


def test_events_that_are_newer_than_the_client_are_shown(daemon, monitor):
    daemon.announce("unknown", number=GLib.Variant("u", 42), device_index=GLib.Variant("u", 7))
    daemon.announce("cable-warm", shape=GLib.Variant("(dd)", (1, 2)), text=GLib.Variant("s", "very warm"))
    wait_equal(lambda: monitor.output, '[UNKNOWN 0x2a]\tdev 7\n[CABLE_WARM]\ttext "very warm"\n')


def test_events_from_another_peer_are_ignored(bus, daemon, monitor):
    peer = bus.connect()
    stray = GLib.Variant("(sotta{sv})", ("stray", MANAGER_PATH, 2, 0, {}))
    peer.emit_signal(daemon.snapshots[0], MANAGER_PATH, MANAGER, "Event", stray)
    peer.call_sync("org.freedesktop.DBus", "/", "org.freedesktop.DBus.Peer", "Ping", None, None, 0, -1, None)
    daemon.announce("real")
    wait_equal(lambda: monitor.output, "[REAL]\t\n")
