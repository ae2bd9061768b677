"""Other people's bus clients, to show that the API works with more than our own."""

import json

from gi.repository import Gio

from .api import MANAGER, MANAGER_PATH, ROOT_PATH, SERVICE
from .model import Event, Model
from .process import Process
from .variants import unpack


class GLibWitness:
    """GLib's ObjectManager client, as desktop programs use it."""

    def __init__(self, connection):
        self.events = []
        self._objects = Gio.DBusObjectManagerClient.new_sync(
            connection, Gio.DBusObjectManagerClientFlags.DO_NOT_AUTO_START, SERVICE, ROOT_PATH, None, None, None
        )
        self._manager = self._objects.get_interface(MANAGER_PATH, MANAGER)
        self._manager.connect("g-signal", lambda *signal: self.events.append(Event(*unpack(signal[-1]))))

    def model(self):
        return Model({
            found.get_object_path(): {
                proxy.get_interface_name(): {
                    name: unpack(proxy.get_cached_property(name)) for name in proxy.get_cached_property_names()
                }
                for proxy in found.get_interfaces()
            }
            for found in self._objects.get_objects()
        })


class BusctlWitness(Process):
    """`busctl monitor`, listening for events."""

    def __init__(self, bus):
        super().__init__(
            "busctl", f"--address={bus.address}", "--json=short", "monitor",
            f"--match=type='signal',interface='{MANAGER}'",
        )
        self.wait_for_output("Monitoring bus message stream")

    @property
    def events(self):
        lines = self.output.splitlines(keepends=True)
        messages = [json.loads(line) for line in lines if line.startswith("{") and line.endswith("\n")]
        return [
            Event(*head, {key: value["data"] for key, value in details.items()})
            for *head, details in (message["payload"]["data"] for message in messages if message["member"] == "Event")
        ]
