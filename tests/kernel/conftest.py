import contextlib
import os
import random

import pytest

from harness import guest
from harness.process import run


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
def default_root():
    return None


@pytest.fixture
def default_settings():
    """Only events can make a test pass."""
    return {"PollInterval": "off", "ResyncInterval": "off", "MinimumAge": "1ms"}


@pytest.fixture
def modules():
    """modules(NAME...) loads kernel modules until the test ends."""
    loaded = []

    def load(*names):
        run("modprobe", "-a", *names)
        loaded.extend(names)

    yield load
    if loaded:
        run("modprobe", "-r", *loaded)


@pytest.fixture
def exclusive_namespaces(cleanup):
    """Devices can then be moved between network namespaces."""
    guest.use_exclusive_namespaces(True)
    yield
    guest.remove_everything()
    guest.use_exclusive_namespaces(False)


@pytest.fixture
def seeded_random():
    seed = int(os.environ.get("RDMAD_TEST_SEED", 1))
    print(f"to repeat this run: scripts/test --seed {seed}")
    return random.Random(seed)


@pytest.fixture
def long_form():
    return "RDMAD_TEST_LONG" in os.environ


@pytest.fixture
def report(capsys, request):
    """report(text) prints a measurement even though the test passes."""

    def write(text):
        with capsys.disabled():
            print(f"\nmeasured by {request.node.name}: {text}")

    return write
