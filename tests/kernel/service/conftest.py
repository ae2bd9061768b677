import os
from pathlib import Path

import pytest

from harness import guest
from harness.process import Process
from harness.settings import settings_text
from harness.system import SETTINGS, SystemBus, install_package, systemctl
from harness.waiting import wait_until

CLIENT_UNITS = ("rdmad-wait-online.service", "rdmad-exporter.socket", "rdmad-exporter.service")


@pytest.fixture(scope="session")
def package():
    if "RDMAD_PACKAGE" not in os.environ or not guest.IN_GUEST:
        pytest.skip("installs the package; start it through tests/kernel/service/run")
    # The guest sees the host's files, and a container's image tells packages not to start their services.
    Path("/usr/sbin/policy-rc.d").unlink(missing_ok=True)
    # Indexing the host's man pages over 9p would take many minutes.
    Path("/var/lib/man-db/auto-update").unlink(missing_ok=True)
    install_package()
    systemctl("stop", "rdmad.service")


@pytest.fixture
def bus_program():
    return "dbus-daemon"


@pytest.fixture(autouse=True)
def bus(package, cleanup, bus_program):
    """The system bus, with the package installed and none of its units running."""
    yield SystemBus(bus_program)
    # Clients first, or one of their calls would start the daemon again.
    systemctl("stop", *CLIENT_UNITS)
    systemctl("stop", "rdmad.service")
    # Also resets the limit on how often they may start.
    systemctl("reset-failed")
    SETTINGS.unlink(missing_ok=True)


@pytest.fixture
def serve(follow):
    """serve(**settings) starts the unit on events alone and gives a Mirror."""

    def start(**settings):
        SETTINGS.write_text(settings_text({"PollInterval": "off", "ResyncInterval": "off", **settings}))
        systemctl("start", "rdmad.service")
        return follow()

    return start


@pytest.fixture
def start_monitor(cleanup):
    """start_monitor(*wrapper) gives an `rdmactl monitor` that has heard an event."""

    def start(*wrapper):
        monitor = cleanup(Process(*wrapper, "rdmactl", "monitor"))
        guest.hca("add beacon driver=mlx5_core")

        def flap_is_heard():
            guest.hca("set beacon state=down", "set beacon state=active")
            return monitor.lines_with("beacon")

        wait_until(flap_is_heard, "the monitor to subscribe")
        return monitor

    return start
