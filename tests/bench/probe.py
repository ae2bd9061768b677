"""Runs bench-probe, and sums up what it reports."""

import math
import statistics
import subprocess
from collections import defaultdict

from harness.paths import BUILD


class Readings:
    def __init__(self, output):
        self.values = defaultdict(list)
        for label, value in map(str.split, output.splitlines()):
            self.values[label].append(float(value))

    def median_ms(self, label="time"):
        return statistics.median(self.values[label]) / 1000

    def p99_ms(self):
        times = sorted(self.values["time"])
        return times[math.ceil(0.99 * len(times)) - 1] / 1000

    def fresh_median_ms(self):
        """Of the rounds that caused a read: their samples are younger than the request."""
        times, ages = self.values["time"], self.values["age"][1:]
        assert len(ages) == len(times), "the answers do not say how old their samples are"
        fresh = [time for time, age in zip(times, ages) if age <= time]
        # A request that closely follows a background sample is given that one.
        assert len(fresh) >= 0.75 * len(times), f"only {len(fresh)} of {len(times)} answers were fresh"
        return statistics.median(fresh) / 1000


def probe(bus, *arguments, rounds, pause_ms=0):
    command = [BUILD / "tests/bench/bench-probe", f"--rounds={rounds}", f"--pause-ms={pause_ms}", *arguments]
    result = subprocess.run(list(map(str, command)), env=bus.environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr.strip()
    return Readings(result.stdout)
