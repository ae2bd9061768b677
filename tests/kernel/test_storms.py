"""The model check: after any operations, the kernel, the daemon and a follower of signals are equal."""

import collections
import contextlib

import pytest

from harness import guest
from harness.guest import hca
from harness.kernel_view import sysfs_gids, wait_until_equal_to_kernel
from harness.storm import GID_SLOTS, Storm
from harness.waiting import wait_agree, wait_until

pytestmark = pytest.mark.has_long_form

ROUND = 25


def overflow_sockets(daemon):
    """Of a stopped daemon."""
    drops = guest.netlink_drops(daemon)

    def flood():
        hca(*["add flood link=raw pma=none hw=none", "del flood"] * 20)
        guest.ip(*(f"link set dev lo mtu {65000 + step}" for step in range(100)))
        return guest.netlink_drops(daemon) > drops

    wait_until(flood, "an overflow")


@contextlib.contextmanager
def paused_between_reads(mirror):
    """Stopped within a read, the daemon would hold a verbs context, and removing that device would never end."""
    devices = mirror.model.devices.values()
    nodes = {node for device in devices if device["Driver"] != "mlx5_core" for node in device["DeviceNodes"]}
    for _ in range(1000):
        with mirror.daemon.paused():
            if nodes.isdisjoint(mirror.daemon.descriptors()):
                yield
                return
        mirror.catch_up()
    raise AssertionError("the daemon always holds a verbs context")


def test_model_check(exclusive_namespaces, serve, seeded_random, long_form, report):
    operations = (10_000 if guest.HAS_NLDEV_EVENTS else 2000) if long_form else 200
    storm = Storm(seeded_random)
    mirror = serve(ReceiveBuffer="64K")
    overflows = 0

    for number in range(operations // ROUND):
        if number % 2 == 0:
            storm.blow(ROUND)
        else:
            with paused_between_reads(mirror):
                if number % 8 == 3:
                    overflow_sockets(mirror.daemon)
                    overflows += 1
                storm.blow(ROUND)
        print(f"round {number}: {' '.join(storm.log[-ROUND:])}")
        wait_until_equal_to_kernel(mirror)
        for port in mirror.model.ports:
            wait_agree(lambda: sysfs_gids(port, GID_SLOTS), lambda: mirror.model.gids(port))

    kinds = collections.Counter(event.kind for event in mirror.events)
    assert len([event for event in mirror.events if event.matches("resync", lost=True)]) >= overflows > 0
    assert kinds["device-added"] - kinds["device-removed"] == len(mirror.model.devices)
    report(f"{len(storm.log)} operations, {overflows} forced overflows, {len(mirror.events)} events, no difference")


@pytest.mark.without_sanitizers
def test_memory_descriptors_and_threads_stay_flat(serve, client, long_form, report):
    guest.add_veth("eth0", "192.0.2.1/24")
    hca("add resident")
    # malloc's caches for each thread are bounded, but take hundreds of cycles to fill.
    uncached = ("env", "GLIBC_TUNABLES=glibc.malloc.tcache_count=0")
    mirror = serve(wrapper=uncached, HistorySize=100, Interval="200ms")
    daemon = mirror.daemon

    def churn(cycles):
        for _ in range(cycles):
            hca("add ib driver=mlx5_core gids=2 pkeys=2", "add roce link=roce netdev=eth0")
            mirror.wait_for_devices("resident", "ib", "roce")
            hca("set ib state=down", "set ib state=active")
            client.start_reading_counters().result()
            hca("del ib", "del roce")
            mirror.wait_for_devices("resident")
        wait_until(lambda: daemon.thread_states() == {"S"}, "the daemon to rest")
        return daemon.anonymous_kib(), len(daemon.descriptors()), daemon.status("Threads")

    cycles = 1000 if long_form else 12
    warm, end = churn(cycles // 2), churn(cycles)
    report(f"(KiB, descriptors, threads) went from {warm} to {end} in {cycles} cycles")
    # Workers start on demand, and each has a socket and a stack.
    new_workers = max(end[2] - warm[2], 0)
    assert end[2] <= 17
    assert end[1] <= warm[1] + 2 * new_workers
    assert end[0] <= warm[0] + 256 + 128 * new_workers
