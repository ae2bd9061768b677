"""A private dbus-daemon that stands in for the system bus."""

import os
import shutil
import tempfile
from pathlib import Path

from gi.repository import Gio

from .process import Process


class Bus(Process):
    def __init__(self):
        # Not below pytest's directories: their paths can be too long for a socket.
        self._directory = tempfile.mkdtemp(prefix="rdmad-bus-")
        self._connections = []
        self.socket = Path(self._directory, "socket")
        self.address = f"unix:path={self.socket}"
        self.environment = {**os.environ, "DBUS_SYSTEM_BUS_ADDRESS": self.address}
        super().__init__(
            "dbus-daemon",
            "--nofork",
            "--print-address",
            f"--config-file={Path(__file__).with_name('bus.conf')}",
            f"--address={self.address}",
        )
        self.wait_for_output(self.address)

    def connect(self):
        flags = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
        connection = Gio.DBusConnection.new_for_address_sync(self.address, flags, None, None)
        self._connections.append(connection)
        return connection

    def __exit__(self, *_):
        for connection in self._connections:
            connection.close(None, None)
        self.kill()
        shutil.rmtree(self._directory)
