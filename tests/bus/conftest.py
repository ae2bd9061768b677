import itertools

import pytest

from harness import polkit


@pytest.fixture
def default_root(tree):
    return tree


@pytest.fixture
def default_settings():
    return {"PollInterval": "20ms", "MinimumAge": "1ms"}


@pytest.fixture
def authorised(bus):
    polkit.allow_everything(bus.connect())


@pytest.fixture
def reread():
    """reread(mirror, device) returns once the daemon has read all that was edited before.

    That is how a test shows that something does not happen.
    """
    marks = itertools.count()

    def wait(mirror, device):
        # The read that finds the first mark may have begun before the edit.
        for mark in itertools.islice(marks, 2):
            device.write(node_desc=f"mark {mark}")
            mirror.wait_for(device.path.name, Description=f"mark {mark}")
        mirror.catch_up()

    return wait
