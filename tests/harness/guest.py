"""Changes to the kernel that the tests run on. Only for use in the guest."""

import json
import os
import re
from pathlib import Path

from .process import run
from .waiting import wait_equal

_CONTROL = Path("/sys/kernel/debug/fakehca")
SYSFS_DEVICES = Path("/sys/class/infiniband")
KERNEL_SERIES = tuple(int(part) for part in re.match(r"(\d+)\.(\d+)", os.uname().release).groups())
HAS_NLDEV_EVENTS = KERNEL_SERIES >= (6, 12)
IN_GUEST = Path("/job/settings").exists()


def ip(*commands):
    """Several commands share one process, since starting one is slow under emulation."""
    run("ip", "-batch", "-", input="\n".join(commands) + "\n")


def rdma(*commands):
    run("rdma", "-batch", "-", input="\n".join(commands) + "\n")


def ip_json(command):
    return json.loads(run("ip", "-j", *command.split()).stdout or "[]")


def rdma_json(command):
    return json.loads(run("rdma", "-j", *command.split()).stdout or "[]", strict=False)


def hca(*commands):
    """Commands for the test driver, in one tight burst; see tests/kernel/fakehca/README.md."""
    _CONTROL.write_bytes(os.fsencode("\n".join(commands)))


def firmware_queries():
    """For each port of the test driver, the queries made ("pma", "hw", "port") and those "waiting"."""
    lines = (line.split() for line in os.fsdecode(_CONTROL.read_bytes()).splitlines())
    return {port: {key: int(n) for key, n in (field.split("=") for field in fields)} for port, *fields in lines}


def ifindex(netdev):
    return int(Path("/sys/class/net", netdev, "ifindex").read_text())


def device_names():
    return set(os.listdir(SYSFS_DEVICES)) if SYSFS_DEVICES.exists() else set()


def add_veth(name, *addresses):
    """A netdev that is up. Its carrier follows NAME-peer."""
    ip(
        f"link add name {name} type veth peer name {name}-peer",
        f"link set dev {name}-peer up",
        f"link set dev {name} up",
        *(f"address add {address} dev {name}" for address in addresses),
    )
    wait_equal(Path("/sys/class/net", name, "operstate").read_text, "up\n")


def set_carrier(veth, present):
    ip(f"link set dev {veth}-peer {'up' if present else 'down'}")


def add_rxe(name, netdev, *addresses):
    add_veth(netdev, *addresses)
    rdma(f"link add {name} type rxe netdev {netdev}")


def release_firmware():
    """Ends every delay and failure of the test driver."""
    settings = " ".join(f"{query}_{what}=0" for query in ("pma", "hw", "port") for what in ("delay_us", "error"))
    hca(*(f"set {name} {settings}" for name in _test_devices()))


def _test_devices():
    return list(dict.fromkeys(port.partition("/")[0] for port in firmware_queries()))


def remove_everything():
    """Back to a kernel without RDMA devices, netdevs or other namespaces."""
    # A sub-device is listed after its parent, and has to go first.
    hca(*(f"del {name}" for name in reversed(_test_devices())))
    if list(Path("/run/netns").glob("*")):
        run("ip", "-all", "netns", "delete")
    if netdevs := [path.name for path in Path("/sys/class/net").iterdir() if path.is_dir() and path.name != "lo"]:
        # Deleting one netdev takes its peer and its uppers along.
        run("ip", "-force", "-batch", "-", input="".join(f"link del dev {n}\n" for n in netdevs), check=False)
    wait_equal(device_names, set())
