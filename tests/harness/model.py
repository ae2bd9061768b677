"""Looking things up by name in what GetManagedObjects gives."""

from typing import NamedTuple

from .api import COUNTERS, DEVICE, MANAGER, MANAGER_PATH, PORT


class Event(NamedTuple):
    kind: str
    path: str
    sequence: int
    realtime_usec: int
    details: dict

    def matches(self, *kinds, **details):
        return (not kinds or self.kind in kinds) and details.items() <= self.details.items()


class Model(dict):
    """Path -> interface -> property -> value. A port's name is "DEVICE/NUMBER"."""

    def paths(self):
        """The path of each device and port, by name."""
        devices = {path: found[DEVICE]["Name"] for path, found in self.items() if DEVICE in found}
        ports = {
            f"{devices[found[PORT]['Device']]}/{found[PORT]['Number']}": path
            for path, found in self.items()
            if PORT in found and found[PORT]["Device"] in devices
        }
        return {name: path for path, name in devices.items()} | ports

    def path(self, name):
        return self.paths()[name]

    def _by_name(self, interface):
        return {name: self[path][interface] for name, path in self.paths().items() if interface in self[path]}

    @property
    def manager(self):
        return self[MANAGER_PATH][MANAGER]

    @property
    def devices(self):
        return self._by_name(DEVICE)

    @property
    def ports(self):
        return self._by_name(PORT)

    @property
    def counters(self):
        return self._by_name(COUNTERS)

    def properties(self, name):
        """Those of all interfaces of a device or port; none if it does not exist."""
        interfaces = self.get(self.paths().get(name), {})
        # Counters.Driver must not hide Device.Driver.
        return interfaces.get(COUNTERS, {}) | interfaces.get(DEVICE, {}) | interfaces.get(PORT, {})

    def gids(self, port):
        entries = self.properties(port).get("Gids", [])
        return [(index, gid, gid_type, netdev) for index, gid, gid_type, _ifindex, netdev, _extras in entries]

    def signalled(self):
        """Without the properties that may change with no signal."""
        silent = {"LastSequence", "SampleTimeUsec"}
        return {
            path: {
                interface: {key: value for key, value in properties.items() if key not in silent}
                for interface, properties in interfaces.items()
                if properties
            }
            for path, interfaces in self.items()
        }


def subset(values, keys):
    return {key: values.get(key) for key in keys}
