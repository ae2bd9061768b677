"""Asking the daemon, beside running the tools that ask the kernel."""

from harness import guest
from harness.paths import RDMACTL

from . import hosts
from .report import compare, note
from .stand import Stand


def inventory(random):
    """Everything about 64 Soft-RoCE devices"""
    hosts.add_soft_roce_devices(random, 64)
    with Stand() as stand:
        devinfo = "ibv_devinfo -v", stand.time_command("ibv_devinfo", "-v", rounds=5)
        links = "rdma -j link", stand.time_command("rdma", "-j", "link", rounds=7)
        compare("daemon start to ready", stand.time_daemon_start(rounds=5), *devinfo, at_most=1)
        stand.start_daemon()
        compare("GetManagedObjects", stand.probe("inventory", rounds=15).median_ms(), *devinfo, at_most=1 / 5)
        compare("rdmactl gids", stand.time_command(RDMACTL, "gids", rounds=7), *devinfo, at_most=1 / 2)
        compare("rdmactl list --json", stand.time_command(RDMACTL, "list", "--json", rounds=7), *links)


def one_port(random):
    """One port of 64 Soft-RoCE devices; the peers ask for that port alone"""
    hosts.add_soft_roce_devices(random, 64)
    port = f"rxe{random.randrange(64)}/1"
    with Stand() as stand:
        stand.start_daemon()
        link = "rdma -j link show", stand.time_command("rdma", "-j", "link", "show", port, rounds=15)
        for work, verb in (("state: GetAll", "state"), ("GID choice: SelectGid", "gid")):
            compare(work, stand.probe(verb, port, rounds=100).median_ms(), *link, at_most=1 / 10)
        compare("state: rdmactl show", stand.time_command(RDMACTL, "show", "--json", port, rounds=7), *link)
        compare("GID choice: rdmactl gid", stand.time_command(RDMACTL, "gid", port, rounds=7), *link)

        spaced = {"rounds": 15, "pause_ms": stand.fresh_pause_ms()}
        stat = "rdma -j stat show", stand.time_command("rdma", "-j", "stat", "show", "link", port, **spaced)
        fresh = stand.probe("counters", port, **spaced).fresh_median_ms()
        compare("fresh counters: ReadCounters", fresh, *stat, at_most=1 / 10)
        compare("state: GetAll, after the same pause", stand.probe("state", port, **spaced).median_ms(), *stat)
        compare("counters: rdmactl counters", stand.time_command(RDMACTL, "counters", "--json", port, **spaced), *stat)


def _counter_queries():
    return sum(port["pma"] + port["hw"] for port in guest.firmware_queries().values())


def many_clients(random):
    """Firmware queries while 20 clients read the counters of 8 ports each second"""
    hosts.add_test_devices(hosts.draw_shapes(random, 8))
    seconds = 12
    phases_ms = [random.randrange(1000) for _ in range(20)]
    with Stand() as stand:
        stand.start_daemon()

        def queries_each_second(phases_ms, max_age_ms):
            before = _counter_queries()
            stand.probe("clients", f"--max-age-ms={max_age_ms}", *phases_ms, rounds=seconds)
            return (_counter_queries() - before) / seconds

        alone = "one client", queries_each_second([0], 0), "/s"
        compare("20 that accept an age of 0.9 s", queries_each_second(phases_ms, 900), *alone, at_most=1.2)
        compare("20 that ask for an age of 0", queries_each_second(phases_ms, 0), *alone, at_most=1.2)
        note("The clients are not in step. Those that ask for 0 are held back only by MinimumAge.")
