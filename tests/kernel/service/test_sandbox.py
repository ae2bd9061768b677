"""The daemon can do its work from inside its unit, and little else."""

import os
from pathlib import Path

from harness import guest
from harness.process import run
from harness.system import MANAGER_OBJECT, on_both_buses, unit_property
from harness.waiting import wait_until

CAP_NET_ADMIN = 12


def unload(module):
    directory = Path("/sys/module", module)
    while holders := list(directory.glob("holders/*")):
        unload(holders[0].name)
    run("rmmod", module)


def check_that_changes_are_reported(mirror):
    guest.add_rxe("rxe0", "eth0", "10.0.0.1/24")
    guest.hca("add mlx5_0 driver=mlx5_core")
    mirror.wait_for("rxe0/1", State="active", NetdevName="eth0", Ready=True)
    mirror.wait_for("mlx5_0/1", State="active", LinkLayer="infiniband")

    guest.set_carrier("eth0", False)
    guest.hca("set mlx5_0/1 state=down")
    mirror.wait_event("port-state", device="rxe0", new="down")
    mirror.wait_event("port-state", device="mlx5_0", new="down")


@on_both_buses
def test_first_call_starts_it_and_changes_are_reported(follow):
    assert unit_property("ActiveState") == "inactive"
    assert run("busctl", "get-property", *MANAGER_OBJECT, "Source").stdout == 's "kernel"\n'
    wait_until(lambda: unit_property("ActiveState") == "active", "the unit to be active")
    check_that_changes_are_reported(follow())


@on_both_buses
def test_modules_may_load_after_it_has_started(serve):
    unload("ib_core")
    try:
        mirror = serve()
        assert not Path("/sys/module/ib_core").exists()
    finally:
        run("modprobe", "-a", "rdma_rxe", "fakehca")
    check_that_changes_are_reported(mirror)
    assert mirror.model.manager["KernelEvents"]

    # From the 33rd device on, the nodes have a major number that did not exist when the unit started.
    guest.hca(*(f"add mlx5_{number} driver=mlx5_core" for number in range(1, 33)))
    mirror.wait_for("mlx5_32/1", State="active")
    assert len({os.major(node.stat().st_rdev) for node in Path("/dev/infiniband").glob("uverbs*")}) == 2
    guest.hca("set mlx5_32/1 state=down")
    mirror.wait_event("port-state", device="mlx5_32", new="down")


def test_runs_as_its_own_user_with_one_capability(serve):
    serve()
    process = Path("/proc", unit_property("MainPID"))
    status = dict(line.split(":\t", 1) for line in (process / "status").read_text().splitlines())
    assert process.owner() == "rdmad"
    assert {int(status[kind], 16) for kind in ("CapEff", "CapPrm", "CapBnd")} == {1 << CAP_NET_ADMIN}


def test_exposure_is_2_or_less():
    for unit in ("rdmad", "rdmad-exporter", "rdmad-wait-online"):
        run("systemd-analyze", "security", "--threshold=20", f"{unit}.service")
