"""A client that reads the objects once and from then on only follows signals."""

from gi.repository import Gio

from .api import MANAGER, OBJECT_MANAGER, PROPERTIES, ROOT_PATH, SERVICE, codes
from .client import Client
from .model import Event, Model, subset
from .variants import unpack
from .waiting import wait_agree, wait_equal, wait_until


class Mirror:
    """Keeps `model`, records `events` and `changes`, and notes `violations` of the API's promises."""

    def __init__(self, connection):
        self.model = None
        self.events = []
        self.changes = []
        self.violations = []
        self.on_event = lambda event: None
        self._client = Client(connection)
        self._cursor = 0
        self._sequence = None
        self._subscription = connection.signal_subscribe(
            SERVICE, None, None, None, None, Gio.DBusSignalFlags.NONE, self._on_signal
        )
        connection.call(
            SERVICE, ROOT_PATH, OBJECT_MANAGER, "GetManagedObjects", None, None,
            Gio.DBusCallFlags.NO_AUTO_START, -1, None, self._on_objects,
        )
        wait_until(lambda: self.model, "the first snapshot")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._client.connection.signal_unsubscribe(self._subscription)
        assert self.violations == []

    def _on_objects(self, connection, result):
        (objects,) = unpack(connection.call_finish(result))
        self.model = Model(objects)
        self._sequence = self.model.manager["LastSequence"]

    def _on_signal(self, _connection, _sender, path, interface, member, body):
        # What comes ahead of the snapshot is part of it.
        if self.model is None:
            return
        handlers = {
            (OBJECT_MANAGER, "InterfacesAdded"): self._on_added,
            (OBJECT_MANAGER, "InterfacesRemoved"): self._on_removed,
            (PROPERTIES, "PropertiesChanged"): lambda *arguments: self._on_changed(path, *arguments),
            (MANAGER, "Event"): lambda *arguments: self._on_event(Event(*arguments)),
        }
        try:
            handlers[interface, member](*unpack(body))
        except (AssertionError, KeyError) as error:
            # GLib would only print it.
            self.violations.append(f"{member} on {path}: {error!r}")

    def _on_added(self, path, interfaces):
        assert path not in self.model, f"{path} did not appear with all its interfaces at once"
        self.model[path] = interfaces

    def _on_removed(self, path, interfaces):
        left = {name for name, properties in self.model.pop(path).items() if properties} - set(interfaces)
        assert not left, f"{path} kept {left}"

    def _on_changed(self, path, interface, changed, invalidated):
        properties = self.model[path][interface]
        repeated = [key for key, value in changed.items() if properties[key] == value]
        properties.update(changed)
        self.changes.append((path, interface, changed))
        assert not repeated and not invalidated, f"{repeated + invalidated} came with no new value"

    def _on_event(self, event):
        self.events.append(event)
        self.on_event(event)
        expected, self._sequence = self._sequence + 1, event.sequence
        assert event.sequence == expected, f"{event} should have had the number {expected}"
        if event.kind != "device-removed" and not event.details.get("transient"):
            assert event.path in self.model, f"{event} names an object that does not exist"

    def catch_up(self):
        """Takes in every signal that the daemon has sent so far."""
        self._client.call(ROOT_PATH, "org.freedesktop.DBus.Peer", "Ping")

    def select(self, *kinds, **details):
        """The matching events since the last call of forget() or expect()."""
        return [event for event in self.events[self._cursor:] if event.matches(*kinds, **details)]

    def forget(self):
        self.catch_up()
        self._cursor = len(self.events)

    def wait_event(self, kind, **details):
        __tracebackhide__ = True
        return wait_until(lambda: self.select(kind, **details), f"the event {kind} {details}")[0]

    def expect(self, *expected, among=None, only=None, forget=True):
        """Waits for exactly these (kind, details), in order, and then forgets all events.

        It looks at the kinds `among`, by default those expected, and at events with the details `only`.
        """
        __tracebackhide__ = True
        kinds, only = among or [kind for kind, _ in expected], only or {}
        try:
            wait_until(lambda: len(self.select(*kinds, **only)) >= len(expected), "the events")
        finally:
            self.catch_up()
            events = self.select(*kinds, **only)
            keys = [details for _, details in expected] + [None] * len(events)
            seen = [(e.kind, subset(e.details, e.details if k is None else k)) for e, k in zip(events, keys)]
            assert seen == list(expected)
        if forget:
            self._cursor = len(self.events)
        return events

    def wait_for(self, name, **properties):
        """Waits until a device or port has these properties; gives all of them."""
        __tracebackhide__ = True
        wait_until(lambda: name in self.model.paths(), f"{name} to appear")
        wait_equal(lambda: subset(self.model.properties(name), properties), properties)
        return self.model.properties(name)

    def wait_for_gids(self, port, *entries):
        """Waits for exactly these (index, GID, type, netdev name)."""
        __tracebackhide__ = True
        wait_equal(lambda: self.model.gids(port), list(entries))

    def wait_for_faults(self, device, *faults):
        __tracebackhide__ = True

        def seen():
            properties = self.model.devices.get(device)
            return properties and sorted(codes(properties["Faults"]))

        wait_equal(seen, sorted(faults))

    def wait_for_devices(self, *names):
        __tracebackhide__ = True
        wait_equal(lambda: set(self.model.devices), set(names))

    def wait_for_health(self, port, health, *reasons):
        """Waits for a verdict with exactly these codes; gives the findings."""
        __tracebackhide__ = True

        def verdict():
            properties = self.model.properties(port)
            return properties.get("Health"), sorted(codes(properties.get("HealthReasons", [])))

        wait_equal(verdict, (health, sorted(reasons)))
        return self.model.ports[port]["HealthReasons"]

    def wait_until_equal_to_daemon(self):
        __tracebackhide__ = True
        wait_agree(lambda: self._client.model().signalled(), lambda: self.model.signalled())
