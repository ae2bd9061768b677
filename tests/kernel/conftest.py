import contextlib

import pytest

from harness import guest


def pytest_collection_modifyitems(config, items):
    """What this kernel cannot do by design is left out, so that a skip always means a test could not run."""
    items[:] = [
        item for item in items
        if all(guest.KERNEL_SERIES >= mark.args for mark in item.iter_markers("since_linux"))
        and all(guest.KERNEL_SERIES < mark.args for mark in item.iter_markers("before_linux"))
    ]


@pytest.fixture
def cleanup():
    """As in the bus tests, and leaves the kernel as it was: all tests share one boot."""
    if not guest.IN_GUEST:
        pytest.skip("changes the running kernel; start it through tests/kernel/in-guest")
    with contextlib.ExitStack() as stack:
        stack.callback(guest.remove_everything)
        yield stack.enter_context
        guest.release_firmware()


@pytest.fixture(autouse=True)
def only_in_guest(cleanup):
    """Holds also the tests that use no other fixture to the guest."""


@pytest.fixture
def serve(start_daemon, follow):
    """serve(**settings) serves the kernel on events alone and gives a Mirror, with the Daemon as .daemon."""

    def start(**settings):
        daemon = start_daemon(**{"PollInterval": "off", "ResyncInterval": "off", **settings})
        mirror = follow()
        mirror.daemon = daemon
        return mirror

    return start
