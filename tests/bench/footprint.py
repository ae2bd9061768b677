"""What the daemon costs while nothing happens, and as the host grows."""

import time

from harness.paths import RDMACTL

from . import hosts
from .report import compare, note
from .stand import Stand, cpu_ms, resident_mb

IDLE_SECONDS = 30


def _idle(tree=None):
    with Stand(tree) as stand:
        stand.start_daemon()
        peer = stand.start_node_exporter()
        # node_exporter does its work when it is scraped: here at the daemon's own interval.
        stand.scrape(peer, rounds=3)
        before = cpu_ms(stand.daemon), cpu_ms(peer)
        for _ in range(IDLE_SECONDS // 10):
            time.sleep(10)
            stand.scrape(peer, rounds=0)
        ours, theirs = ((cpu_ms(p) - start) / IDLE_SECONDS / 10 for p, start in zip((stand.daemon, peer), before))
        compare("resident memory", resident_mb(stand.daemon), "node_exporter", resident_mb(peer), "MB", under=9)
        compare(f"CPU over {IDLE_SECONDS} s", ours, "node_exporter, each 10 s", theirs, "%", under=0.1)


def idle_on_tree(random):
    """16 ports at rest, in a tree, which has no events and is polled"""
    with hosts.tree_of(hosts.draw_shapes(random, 16)) as tree:
        _idle(tree)


def idle_on_kernel(random):
    """16 ports at rest, on the test driver"""
    hosts.add_test_devices(hosts.draw_shapes(random, 16))
    _idle()
    note("Emulation inflates CPU time, so only its ratio carries over to a real host.")


def _costs(shapes):
    with hosts.tree_of(shapes) as tree, Stand(tree) as stand:
        costs = {("start to ready", "ms"): stand.time_daemon_start(rounds=5)}
        stand.start_daemon()
        costs["GetManagedObjects", "ms"] = stand.probe("inventory", rounds=15).median_ms()
        costs["SelectGid", "ms"] = stand.probe("gid", "mlx5_0/1", rounds=200).median_ms()
        for verb in ("list", "gids"):
            costs[f"rdmactl {verb}", "ms"] = stand.time_command(RDMACTL, verb, rounds=9)
        costs["fresh scrape", "ms"] = stand.scrape(stand.start_exporter(), rounds=9).fresh_median_ms()
        costs["resident memory", "MB"] = resident_mb(stand.daemon)
        return costs


def scaling(random):
    """Generated hosts of 8, 64 and 640 ports, each beside the one before"""
    small, medium, large = (_costs(shapes) for shapes in hosts.draw_hosts(random).values())
    for cost in small:
        work, unit = cost
        compare(f"{work}, 64 ports", medium[cost], "8 ports", small[cost], unit)
        compare(f"{work}, 640 ports", large[cost], "64 ports", medium[cost], unit, at_most=11)
