"""Measures rdmad beside its peers, and says which goals are met. A missed goal is not an error."""

import argparse
import os
import random
import subprocess
import sys
import traceback

from harness import guest
from harness.paths import SOURCE

from . import events, footprint, queries, report, scrapes

NATIVE_ROWS = {
    "scrape-captured": scrapes.captured_host,
    "scrape-generated": scrapes.generated_hosts,
    "idle": footprint.idle_on_tree,
    "scaling": footprint.scaling,
}
KERNEL_ROWS = {
    "roce-event": events.roce_port_change,
    "ib-event": events.infiniband_port_change,
    "new-device": events.new_device,
    "inventory": queries.inventory,
    "one-port": queries.one_port,
    "scrape-firmware": scrapes.slow_firmware,
    "clients": queries.many_clients,
    "idle-kernel": footprint.idle_on_kernel,
    "event-scaling": events.scaling,
}
ROWS = NATIVE_ROWS | KERNEL_ROWS


def parse_arguments():
    listing = "".join(f"\n  {name:18}{row.__doc__}" for name, row in ROWS.items())
    parser = argparse.ArgumentParser(
        "scripts/bench", description=__doc__, epilog=f"rows:{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--seed", type=int, default=1, help="for the shapes of the generated hosts")
    parser.add_argument("rows", nargs="*", metavar="ROW", help="all if none is named")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.rows if name not in ROWS]:
        parser.error(f"no row is called {unknown[0]}; see --help")
    return arguments


def run_row(name, seed):
    report.heading(name, ROWS[name].__doc__, "emulated guest" if guest.IN_GUEST else "native")
    try:
        ROWS[name](random.Random(seed))
    except AssertionError:
        traceback.print_exc()
        return False
    finally:
        if guest.IN_GUEST:
            guest.remove_everything()
    return True


def run_in_guest(names, seed):
    command = [SOURCE / "tests/kernel/in-guest", "-t", "1800", sys.executable, "-m", "bench", f"--seed={seed}"]
    return subprocess.run(command + names).returncode == 0


def main():
    arguments = parse_arguments()
    names = arguments.rows or list(ROWS)
    if guest.IN_GUEST:
        return all([run_row(name, arguments.seed) for name in names])

    print(f"Seed {arguments.seed}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}. Times are medians.")
    worked = all([run_row(name, arguments.seed) for name in names if name in NATIVE_ROWS])
    kernel_rows = [name for name in names if name in KERNEL_ROWS]
    return (not kernel_rows or run_in_guest(kernel_rows, arguments.seed)) and worked


sys.exit(0 if main() else 1)
