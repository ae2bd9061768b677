"""The RDMA modules leave and come back under the running daemon."""

from pathlib import Path

import pytest

from harness import guest
from harness.guest import hca
from harness.kernel_view import wait_until_equal_to_kernel
from harness.process import run
from harness.waiting import wait_equal, wait_until

IB_CORE = Path("/sys/module/ib_core")


def unload_rdma():
    def attempt():
        users = [path.name for path in IB_CORE.glob("holders/*")]
        run("rmmod", *users, "ib_core", check=False)
        return not IB_CORE.exists()

    wait_until(attempt, "ib_core to be unloaded")


def load_rdma():
    run("modprobe", "-a", "rdma_rxe", "fakehca")


@pytest.fixture(autouse=True)
def modules_back_at_the_end(cleanup):
    yield
    load_rdma()


def test_a_host_without_rdma_is_quiet_until_the_modules_load(serve, client):
    unload_rdma()
    mirror = serve(ResyncInterval="100ms")
    client.call_manager("Refresh")
    assert (mirror.model.devices, mirror.model.manager["KernelEvents"]) == ({}, False)
    assert not IB_CORE.exists()

    mirror.daemon.reload(ResyncInterval="off")
    load_rdma()
    guest.add_rxe("rxe0", "eth0")
    mirror.expect(("device-added", {"device": "rxe0"}), ("netdev-attached", {"netdev": "eth0"}))
    wait_equal(lambda: mirror.model.manager["KernelEvents"], guest.HAS_NLDEV_EVENTS)


def test_unloading_and_loading_again(serve):
    def add_devices():
        guest.rdma("link add rxe0 type rxe netdev eth0")
        hca("add hca driver=mlx5_core")

    guest.add_veth("eth0", "192.0.2.1/24")
    add_devices()
    mirror = serve()
    # The second time, the kernel gives out the same indexes again.
    for lid in 50, 51:
        guest.rdma("link delete rxe0")
        hca("del hca")
        unload_rdma()
        mirror.wait_for_devices()
        load_rdma()
        add_devices()
        mirror.wait_for("rxe0/1", Ready=True)
        mirror.wait_for("hca/1", Ready=True)
        hca(f"set hca lid={lid}")
        mirror.wait_for("hca/1", Lid=lid)
        wait_until_equal_to_kernel(mirror)
