"""Calls to the daemon."""

import contextlib

import pytest
from gi.repository import Gio, GLib

from .api import MANAGER, MANAGER_PATH, OBJECT_MANAGER, PORT, PROPERTIES, ROOT_PATH, SERVICE
from .model import Event, Model
from .variants import string_options, unpack
from .waiting import TIMEOUT, wait_until


class BusError(Exception):
    def __init__(self, error):
        super().__init__(error.message)
        self.name = Gio.DBusError.get_remote_error(error)


@contextlib.contextmanager
def refused(error_name):
    """The block must fail with an error whose name ends in this."""
    with pytest.raises(BusError) as caught:
        yield caught
    assert caught.value.name.endswith(f".{error_name}"), caught.value


class PendingCall:
    def __init__(self):
        self.done = False
        self.error = None
        self._reply = None

    def finish(self, connection, result):
        try:
            self._reply = connection.call_finish(result)
        except GLib.Error as error:
            self.error = BusError(error)
        self.done = True

    def result(self):
        """The one return value, or a tuple of none or several."""
        wait_until(lambda: self.done, "a reply")
        if self.error:
            raise self.error
        values = unpack(self._reply)
        return values[0] if len(values) == 1 else values


class Client:
    def __init__(self, connection):
        self.connection = connection

    def start_call(self, path, interface, method, signature="", *arguments):
        pending = PendingCall()
        body = GLib.Variant(f"({signature})", arguments) if signature else None
        self.connection.call(
            SERVICE, path, interface, method, body, None, Gio.DBusCallFlags.NO_AUTO_START,
            TIMEOUT * 1000, None, pending.finish,
        )
        return pending

    def call(self, *call):
        return self.start_call(*call).result()

    def call_manager(self, *call):
        return self.call(MANAGER_PATH, MANAGER, *call)

    def get(self, path, interface, name):
        return self.call(path, PROPERTIES, "Get", "ss", interface, name)

    def model(self):
        return Model(self.call(ROOT_PATH, OBJECT_MANAGER, "GetManagedObjects"))

    def find_devices(self, name):
        return self.call_manager("FindDevices", "s", name)

    def find_ports(self, name):
        return self.call_manager("FindPorts", "s", name)

    def port_path(self, name):
        (path,) = self.find_ports(name)
        return path

    def select_gid(self, port, **gid_filter):
        return self.call(self.port_path(port), PORT, "SelectGid", "a{sv}", string_options(**gid_filter))

    def start_reading_counters(self, *paths, max_age_usec=0):
        return self.start_call(MANAGER_PATH, MANAGER, "ReadCounters", "aot", paths, max_age_usec)

    def read_counters(self, port, max_age_usec=0):
        path = self.port_path(port)
        return self.start_reading_counters(path, max_age_usec=max_age_usec).result()[path]

    def history(self, instance="", after=0, limit=0):
        """Gives the events, `truncated` and `more`."""
        events, truncated, more = self.call_manager("GetHistory", "stu", instance, after, limit)
        return [Event(*event) for event in events], truncated, more
