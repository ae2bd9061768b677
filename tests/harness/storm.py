"""Random operations on the guest's kernel, each valid in the state that the earlier ones left."""

import itertools
import os
from dataclasses import dataclass, field

from . import guest

SLOTS = 6
GID_SLOTS = 32


@dataclass
class Slot:
    """A veth, and at most one device that may be bound to it."""

    netdev: str
    peer: str
    device: str = ""
    kind: str = ""
    carrier: bool = True
    attached: bool = False
    away: bool = False
    has_vlan: bool = False
    addresses: set = field(default_factory=set)


class Storm:
    """Needs the exclusive namespace mode. `log` holds the operations so far."""

    def __init__(self, random):
        self.log = []
        self._random = random
        self._serials = itertools.count()
        self._slots = [Slot(f"eth{number}", f"eth{number}-peer") for number in range(SLOTS)]
        self._pending = []
        guest.ip("netns add away", f"netns attach home {os.getpid()}")
        for slot in self._slots:
            guest.add_veth(slot.netdev)

    def blow(self, count):
        for _ in range(count):
            slot = self._random.choice(self._slots)
            operation = self._random.choice(self._possible(slot))
            self.log.append(operation.__name__.lstrip("_"))
            operation(slot)
        # Neighbours for the same tool share a process, which is both faster and a tighter race.
        for tool, commands in itertools.groupby(self._pending, lambda pending: pending[0]):
            tool(*(command for _, command in commands))
        self._pending.clear()

    def _do(self, tool, *commands):
        self._pending += [(tool, command) for command in commands]

    def _possible(self, slot):
        operations = [self._toggle_address, self._toggle_vlan, self._toggle_carrier, self._flap, self._rename_netdev]
        if slot.away:
            return operations + [self._move_back] * 3
        if not slot.device:
            return operations + [self._add] * 6
        operations += [self._delete, self._rename]
        if slot.kind == "ib":
            return operations + [self._move_away, self._set_port, self._set_port, self._flap_port]
        return operations + ([self._toggle_attachment] * 2 if slot.kind == "roce" else [])

    def _free_name(self):
        """From a small set, so that names are used again at once."""
        taken = {slot.device for slot in self._slots}
        return self._random.choice([name for name in map("dev{}".format, range(SLOTS + 2)) if name not in taken])

    def _add(self, slot):
        slot.device, slot.kind = self._free_name(), self._random.choice(["rxe", "roce", "ib"])
        slot.attached = slot.kind != "ib"
        if slot.kind == "rxe":
            self._do(_rdma, f"link add {slot.device} type rxe netdev {slot.netdev}")
        elif slot.kind == "roce":
            self._do(guest.hca, f"add {slot.device} link=roce gids={GID_SLOTS} netdev={slot.netdev}")
        else:
            self._do(guest.hca, f"add {slot.device} driver=mlx5_core gids=2 pkeys=2")

    def _delete(self, slot):
        if slot.kind == "rxe":
            self._do(_rdma, f"link delete {slot.device}")
        else:
            self._do(guest.hca, f"del {slot.device}")
        slot.device = ""

    def _rename(self, slot):
        old, slot.device = slot.device, self._free_name()
        self._do(_rdma, f"dev set {old} name {slot.device}")

    def _move_away(self, slot):
        slot.away = True
        self._do(_rdma, f"dev set {slot.device} netns away")

    def _move_back(self, slot):
        slot.away = False
        self._do(_rdma_away, f"dev set {slot.device} netns home")

    def _set_port(self, slot):
        state = self._random.choice(["down", "init", "active"])
        self._do(guest.hca, f"set {slot.device} state={state} lid={self._random.randint(1, 999)}")

    def _flap_port(self, slot):
        self._do(guest.hca, f"set {slot.device} state=down", f"set {slot.device} state=active")

    def _toggle_attachment(self, slot):
        slot.attached = not slot.attached
        # Before Linux 6.12 the only sign of it is that the driver creates or destroys the netdev.
        if not guest.HAS_NLDEV_EVENTS:
            self._do(guest.ip, f"link delete dev {slot.netdev}", *guest.veth_commands(slot.netdev, slot.peer))
            slot.carrier, slot.has_vlan, slot.addresses = True, False, set()
        self._do(guest.hca, f"set {slot.device} netdev={slot.netdev if slot.attached else ''}")

    def _toggle_carrier(self, slot):
        slot.carrier = not slot.carrier
        self._do(guest.ip, f"link set dev {slot.peer} {'up' if slot.carrier else 'down'}")

    def _flap(self, slot):
        self._toggle_carrier(slot)
        self._toggle_carrier(slot)

    def _rename_netdev(self, slot):
        old, slot.netdev = slot.netdev, f"net{next(self._serials)}"
        self._do(guest.ip, f"link set dev {old} down", f"link set dev {old} name {slot.netdev}",
                 f"link set dev {slot.netdev} up")
        slot.addresses = {address for address in slot.addresses if ":" not in address}

    def _toggle_address(self, slot):
        address = self._random.choice(["10.0.{}.1/24", "2001:db8:{}::1/64"]).format(self._random.randint(1, 2))
        slot.addresses ^= {address}
        self._do(guest.ip, f"address {'add' if address in slot.addresses else 'delete'} {address} dev {slot.netdev}")

    def _toggle_vlan(self, slot):
        slot.has_vlan = not slot.has_vlan
        vlan = f"vlan{self._slots.index(slot)}"
        if slot.has_vlan:
            self._do(guest.ip, f"link add link {slot.netdev} name {vlan} up type vlan id 7",
                     f"address add 10.7.0.1/24 dev {vlan}")
        else:
            self._do(guest.ip, f"link delete {vlan}")


def _rdma(*commands, namespace=None):
    for command in commands:
        guest.rdma(command, namespace=namespace)


def _rdma_away(*commands):
    _rdma(*commands, namespace="away")
