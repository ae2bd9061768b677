"""What scripts/run shows in the guest."""

import os

import pytest

from harness.paths import RDMACTL, RDMAD, SOURCE
from harness.process import Process


@pytest.mark.slow
@pytest.mark.since_linux(6, 12)
def test_the_tour_prints_the_events_of_each_step(cleanup):
    environment = {**os.environ, "PATH": f"{RDMAD.parent}:{RDMACTL.parent}:{os.environ['PATH']}"}
    tour = cleanup(Process(SOURCE / "scripts/lib/session", "--tour", "--", env=environment))
    tour.wait_for_output("SR-IOV")
    assert tour.wait() == 0, tour.output
    assert len(tour.lines_with("[REGISTER]")) == 5
    assert len(tour.lines_with("[NETDEV_ATTACH]")) == 6
    assert len(tour.lines_with("[PORT_STATE]")) >= 5
