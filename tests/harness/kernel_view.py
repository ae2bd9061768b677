"""What the kernel says, through iproute2 and sysfs, and the daemon's model in the same shape."""

import contextlib
import ipaddress
import os

from .api import UNKNOWN_U32
from .guest import SYSFS_DEVICES, rdma_json
from .waiting import wait_agree


def numbers_in(directory):
    """The counters in a directory of sysfs."""
    numbers = {}
    for path in directory.glob("*"):
        with contextlib.suppress(OSError, ValueError):
            numbers[path.name] = int(path.read_text())
    numbers.pop("lifespan", None)
    return numbers


def port_directory(port):
    device, number = port.split("/")
    return SYSFS_DEVICES / device / "ports" / number


def sysfs_gids(port, slots=None):
    """(index, GID, type, netdev name) of each valid entry among the first slots."""
    directory = port_directory(port)
    roce = (directory / "link_layer").read_text() == "Ethernet\n"
    types = {"IB/RoCE v1\n": "roce-v1" if roce else "ib", "RoCE v2\n": "roce-v2"}
    entries = []
    for index in range(slots or len(os.listdir(directory / "gids"))):
        with contextlib.suppress(OSError):
            with open(f"{directory}/gid_attrs/types/{index}", "rb", buffering=0) as file:
                gid_type = types[file.read().decode()]
            gid = ipaddress.IPv6Address((directory / f"gids/{index}").read_text().strip())
            netdev = (directory / f"gid_attrs/ndevs/{index}").read_text().strip() if roce else ""
            if int(gid) % 2**64:
                entries.append((index, gid_text(gid), gid_type, netdev))
    return entries


def gid_text(gid):
    """As inet_ntop writes it."""
    address = ipaddress.IPv6Address(gid)
    return f"::ffff:{address.ipv4_mapped}" if address.ipv4_mapped else str(address)


def kernel_inventory():
    """From `rdma -j dev` and `rdma -j link`."""
    devices = {
        device["ifname"]: (device["ifindex"], device["node_guid"], device["sys_image_guid"], device.get("fw", ""))
        for device in rdma_json("dev")
    }
    ports = {
        f"{link['ifname']}/{link['port']}": (
            link["state"].lower(), link["physical_state"].lower().replace("_", "-"), link.get("lid", UNKNOWN_U32),
            link.get("sm_lid", UNKNOWN_U32), link.get("netdev", ""), link.get("netdev_index", UNKNOWN_U32),
        )
        for link in rdma_json("link")
    }
    return devices, ports


def model_inventory(model):
    def pick(objects, *keys):
        return {name: tuple(properties[key] for key in keys) for name, properties in objects.items()}

    return (
        pick(model.devices, "Index", "NodeGuid", "SystemImageGuid", "FirmwareVersion"),
        pick(model.ports, "State", "PhysicalState", "Lid", "SmLid", "NetdevName", "NetdevIndex"),
    )


def wait_until_equal_to_kernel(mirror):
    """The kernel, a client that only followed signals, and the daemon."""
    __tracebackhide__ = True
    wait_agree(kernel_inventory, lambda: model_inventory(mirror.model))
    mirror.wait_until_equal_to_daemon()
