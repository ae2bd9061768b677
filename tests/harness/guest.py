"""Changes to the kernel that the tests run on. Only for use in the guest."""

import json
import os
import re
import sys
from pathlib import Path

from .process import Process, run
from .waiting import wait_equal, wait_until

_CONTROL = Path("/sys/kernel/debug/fakehca")
SYSFS_DEVICES = Path("/sys/class/infiniband")
KERNEL_SERIES = tuple(int(part) for part in re.match(r"(\d+)\.(\d+)", os.uname().release).groups())
HAS_NLDEV_EVENTS = KERNEL_SERIES >= (6, 12)
IN_GUEST = Path("/job/settings").exists()


def _run_batch(tool, commands, namespace, **options):
    """Several commands share one process, since starting one is slow under emulation."""
    enter = ("ip", "netns", "exec", namespace) if namespace else ()
    run(*enter, *tool, "--batch", "-", input="".join(f"{command}\n" for command in commands), **options)


def ip(*commands, namespace=None):
    _run_batch(["ip"], commands, namespace)


def rdma(*commands, namespace=None):
    """It looks up device names once, so a command cannot name what an earlier one added or renamed."""
    _run_batch(["rdma"], commands, namespace)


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


def wait_for_queries(port, kind, count):
    """Waits until a port has had this many more; gives how many each port has had meanwhile.

    That measures time by what the daemon does, however slow the machine is.
    """
    before = firmware_queries()
    wait_until(lambda: firmware_queries()[port][kind] >= before[port][kind] + count, f"{count} queries of {port}")
    return {name: queries[kind] - before[name][kind] for name, queries in firmware_queries().items()}


def ifindex(netdev):
    return int(Path("/sys/class/net", netdev, "ifindex").read_text())


def device_names():
    return set(os.listdir(SYSFS_DEVICES)) if SYSFS_DEVICES.exists() else set()


def veth_commands(name, peer):
    return f"link add name {name} type veth peer name {peer}", f"link set dev {peer} up", f"link set dev {name} up"


def add_veth(name, *addresses):
    """A netdev that is up. Its carrier follows NAME-peer."""
    ip(*veth_commands(name, f"{name}-peer"), *(f"address add {address} dev {name}" for address in addresses))
    wait_for_carrier(name)


def wait_for_carrier(netdev):
    wait_equal(Path("/sys/class/net", netdev, "operstate").read_text, "up\n")


def add_dummies(*names):
    ip(*(f"link add name {name} up type dummy" for name in names))


def add_bond(name, *members):
    """An active-backup bond of veths; the first is active."""
    ip(
        f"link add name {name} up type bond mode active-backup miimon 100",
        *(f"link set dev {member} {change}" for member in members for change in ("down", f"master {name}")),
    )
    wait_for_carrier(name)


def set_carrier(veth, present):
    ip(f"link set dev {veth}-peer {'up' if present else 'down'}")


def add_rxe(name, netdev, *addresses):
    add_veth(netdev, *addresses)
    rdma(f"link add {name} type rxe netdev {netdev}")


def hold_a_qp(device):
    """A Process that has a context, a PD, a CQ and an RC QP."""
    holder = Process(sys.executable, Path(__file__).with_name("qp_holder.py"), device)
    holder.wait_for_output("holding")
    return holder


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
        _run_batch(["ip", "-force"], [f"link delete dev {name}" for name in netdevs], None, check=False)
    wait_equal(device_names, set())


def netlink_drops(process):
    """How many messages the kernel could not queue on the netlink sockets of a Process."""
    sockets = set(process.descriptors())
    rows = [line.split() for line in Path("/proc/net/netlink").read_text().splitlines()[1:]]
    return sum(int(drops) for *_, drops, inode in rows if f"socket:[{inode}]" in sockets)


def use_exclusive_namespaces(exclusive):
    """The kernel refuses while a deleted namespace is still being torn down."""
    mode = "exclusive" if exclusive else "shared"
    wait_until(lambda: run("rdma", "system", "set", "netns", mode, check=False).returncode == 0, f"the {mode} mode")
