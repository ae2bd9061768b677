"""Builds and edits a /sys tree for --sysfs-root. A daemon that polls it never sees half a file or device."""

import contextlib
import ipaddress
import itertools
import os
import shutil

from .vendors import EFA_DEVICE_COUNTERS, HW_COUNTERS, PMA_EXTENDED

ARPHRD_ETHER = 1
ARPHRD_INFINIBAND = 32
ROCE_V1 = "IB/RoCE v1"
ROCE_V2 = "RoCE v2"
LINK_LOCAL_GID = "fe80::ff:fe00:1"

_STATES = {
    "down": ("1: DOWN", "2: Polling"),
    "disabled": ("1: DOWN", "3: Disabled"),
    "init": ("2: INIT", "5: LinkUp"),
    "armed": ("3: ARMED", "5: LinkUp"),
    "active": ("4: ACTIVE", "5: LinkUp"),
}


def _groups(number, count):
    return ":".join(f"{number >> 16 * i & 0xffff:04x}" for i in reversed(range(count)))


class Directory:
    def __init__(self, tree, path):
        self.tree = tree
        self.path = path

    def __fspath__(self):
        return str(self.path)

    def __truediv__(self, name):
        return Directory(self.tree, self.path / str(name))

    def _put(self, name, create):
        scratch = self.tree.scratch_path()
        create(scratch)
        target = self.path / str(name)
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch.rename(target)

    def write(self, files=None, /, **more):
        """Each value becomes a line; bytes are written as they are."""
        for name, value in {**(files or {}), **more}.items():
            content = value if isinstance(value, bytes) else f"{value}\n".encode()
            self._put(name, lambda scratch: scratch.write_bytes(content))

    def link(self, name, target):
        """A relative link to a Directory, or a link with exactly this text."""
        text = os.path.relpath(target, self.path) if isinstance(target, Directory) else target
        self._put(name, lambda scratch: scratch.symlink_to(text))

    def make_unreadable(self, name):
        """It opens, but reading fails, as when a driver gives EINVAL."""
        (self / name).remove()
        (self.path / name).mkdir()

    def remove(self):
        if os.path.lexists(self.path):
            scratch = self.tree.scratch_path()
            scratch.mkdir()
            self.path.rename(scratch / "removed")
            shutil.rmtree(scratch)

    def rename(self, name):
        self.path = self.path.rename(self.path.with_name(name))


class Port(Directory):
    def set_state(self, name):
        state, physical_state = _STATES[name]
        self.write(phys_state=physical_state, state=state)

    def set_gid(self, index, address, gid_type=ROCE_V2, netdev=None):
        """An IPv4 address is mapped, as in the kernel."""
        gid = ipaddress.IPv6Address(address if ":" in address else f"::ffff:{address}")
        self.write({f"gid_attrs/types/{index}": gid_type} if gid_type else {})
        self.write({f"gid_attrs/ndevs/{index}": netdev} if netdev else {})
        self.write({f"gids/{index}": _groups(int(gid), 8)})

    def clear_gid(self, index):
        self.write({f"gids/{index}": _groups(0, 8)})
        for attribute in ("types", "ndevs"):
            (self / f"gid_attrs/{attribute}/{index}").remove()

    def set_roce_address(self, index, address, netdev):
        """Takes two slots, RoCE v1 first."""
        self.set_gid(index, address, ROCE_V1, netdev)
        self.set_gid(index + 1, address, ROCE_V2, netdev)

    def set_counters(self, /, **values):
        (self / "counters").write(values)

    def set_hw_counters(self, **values):
        (self / "hw_counters").write(values)


class Device(Directory):
    guid = None
    function = None

    def port(self, number=1):
        return Port(self.tree, self.path / "ports" / str(number))

    def add_port(self, number, link_layer, state="active", rate="100 Gb/sec (4X EDR)", pma=(), hw=(), slots=8):
        port = self.port(number)
        port.set_state(state)
        port.write(link_layer=link_layer, rate=rate, lid="0x0", sm_lid="0x0", lid_mask_count=0)
        port.write({"pkeys/0": "0xffff"})
        for index in range(slots):
            port.clear_gid(index)
        port.set_counters(**dict.fromkeys(pma, 0))
        port.set_hw_counters(**dict.fromkeys(hw, 0), **({"lifespan": 10} if hw else {}))
        return port


class Tree(Directory):
    def __init__(self, directory):
        super().__init__(self, directory / "sys")
        self._scratch = directory / "scratch"
        self._scratch_names = itertools.count()
        self._serials = itertools.count(1)
        self._ifindexes = itertools.count(2)
        (self.path / "class").mkdir(parents=True)
        self._scratch.mkdir()

    def scratch_path(self):
        return self._scratch / str(next(self._scratch_names))

    def add_pci_function(self, address, driver, **attributes):
        function = self / "devices/pci0000:00" / address
        function.write({
            "numa_node": 0, "current_link_speed": "16.0 GT/s PCIe", "max_link_speed": "16.0 GT/s PCIe",
            "current_link_width": 16, "max_link_width": 16, **attributes,
        })
        drivers = self / "bus/pci/drivers" / driver
        drivers.path.mkdir(parents=True, exist_ok=True)
        function.link("driver", drivers)
        function.link("subsystem", self / "bus/pci")
        (self / "bus/pci/devices").link(address, function)
        return function

    def add_virtual_function(self, physical, number, address, driver="mlx5_core"):
        function = self.add_pci_function(address, driver, current_link_speed="Unknown", current_link_width=0)
        function.link("physfn", physical)
        physical.link(f"virtfn{number}", function)
        return function

    def netdev(self, name):
        return Directory(self, (self.path / "class/net" / name).resolve())

    def add_netdev(self, name, function=None, lowers=(), **attributes):
        """Of a PCI function, or else virtual; `lowers` names the netdevs that it is stacked on."""
        ifindex = next(self._ifindexes)
        netdev = (function or self / "devices/virtual") / "net" / name
        netdev.write({
            "ifindex": ifindex, "iflink": ifindex, "type": ARPHRD_ETHER, "flags": "0x1003", "carrier": 1,
            "address": f"02:00:00:00:00:{ifindex % 256:02x}", "dev_port": 0, **attributes,
        })
        if function:
            netdev.link("device", function)
        for lower in lowers:
            netdev.link(f"lower_{lower}", self.netdev(lower))
            self.netdev(lower).link(f"upper_{name}", netdev)
        (self / "class/net").link(name, netdev)
        return netdev

    def rename_netdev(self, netdev, name):
        (self / "class/net" / netdev.path.name).remove()
        netdev.rename(name)
        (self / "class/net").link(name, netdev)

    def add_bond(self, name, members, active):
        attributes = {"bonding/active_slave": active, "bonding/slaves": " ".join(members)}
        bond = self.add_netdev(name, lowers=members, **attributes)
        for member in members:
            self.netdev(member).link("master", bond)
        return bond

    def add_ipoib(self, name, device, port=1, **attributes):
        gid = (0xfe80 << 112 | device.guid + port).to_bytes(16, "big")
        attributes = {"type": ARPHRD_INFINIBAND, "dev_port": port - 1, "pkey": "0xffff", **attributes}
        return self.add_netdev(name, device.function, address=f"00:00:01:07:{gid.hex(':')}", **attributes)

    @contextlib.contextmanager
    def new_device(self, name, driver=None, function=None, **attributes):
        """A device without ports, which appears when the block ends. A driver gives it a PCI function."""
        serial = next(self._serials)
        place = self / "class/infiniband" / name
        device = Device(self, self.scratch_path())
        device.guid = 0x0002c90300000000 + (serial << 8)
        device.function = function or (driver and self.add_pci_function(f"0000:{serial:02x}:00.0", driver))
        guid = _groups(device.guid, 4)
        files = {
            "node_type": "1: CA", "node_guid": guid, "sys_image_guid": guid, "node_desc": f"host {name}",
            "fw_ver": "28.39.1002", "board_id": "MT_0000000838", "hca_type": "MT4129", **attributes,
        }
        device.write({key: value for key, value in files.items() if value is not None})
        if device.function:
            device.link("device", os.path.relpath(device.function, place))
        yield device
        place.path.parent.mkdir(exist_ok=True)
        device.path = device.path.rename(place)

    def add_infiniband(self, name, states=("active",), driver="mlx5_core", pma=PMA_EXTENDED, **attributes):
        """One port for each state."""
        with self.new_device(name, driver, **attributes) as device:
            for number, state in enumerate(states, 1):
                port = device.add_port(number, "InfiniBand", state, pma=pma, hw=HW_COUNTERS.get(driver, ()))
                port.write(lid=hex(10 + number), sm_lid="0x1")
                port.set_gid(0, f"fe80::{_groups(device.guid + number, 4)}", ROCE_V1)
        return device

    def add_roce(self, name, netdev, addresses=(), state="active", driver="mlx5_core", **attributes):
        """Creates the netdev too. The link-local GID takes slots 0 and 1, and each address the next two."""
        with self.new_device(name, driver, **attributes) as device:
            self.add_netdev(netdev, device.function)
            pma = PMA_EXTENDED if driver == "mlx5_core" else ()
            port = device.add_port(1, "Ethernet", state, pma=pma, hw=HW_COUNTERS[driver])
            for position, address in enumerate([LINK_LOCAL_GID, *addresses]):
                port.set_roce_address(2 * position, address, netdev)
        return device

    def add_efa(self, name):
        with self.new_device(name, "efa", node_type="7: unspecified", board_id=None, hca_type=None) as device:
            device.add_port(1, "Unknown", hw=HW_COUNTERS["efa"], slots=1).set_gid(0, LINK_LOCAL_GID, ROCE_V1)
            (device / "hw_counters").write(dict.fromkeys(EFA_DEVICE_COUNTERS, 0), lifespan=10)
        return device
