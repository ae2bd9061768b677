"""The fixtures of the bus and kernel tests."""

import contextlib

import pytest

pytest.register_assert_rewrite("harness.waiting", "harness.mirror", "harness.daemon")

from harness.bus import Bus  # noqa: E402
from harness.captures import unpack_capture  # noqa: E402
from harness.client import Client  # noqa: E402
from harness.daemon import Daemon  # noqa: E402
from harness.mirror import Mirror  # noqa: E402
from harness.tree import Tree  # noqa: E402


@pytest.fixture
def cleanup():
    """cleanup(x) enters a context manager, such as a Process, until the test ends."""
    with contextlib.ExitStack() as stack:
        yield stack.enter_context


@pytest.fixture
def bus(cleanup):
    return cleanup(Bus())


@pytest.fixture
def client(bus):
    return Client(bus.connect())


@pytest.fixture
def tree(tmp_path):
    return Tree(tmp_path)


@pytest.fixture
def capture(tmp_path):
    """capture(name) gives the root of a real host's /sys, or skips the test."""
    return lambda name: unpack_capture(name, tmp_path)


@pytest.fixture
def start_daemon(bus, cleanup, tmp_path):
    """start_daemon(tree=None, **settings) gives a Daemon that is ready."""

    def start(tree=None, **settings):
        daemon = cleanup(Daemon(bus, tmp_path / "rdmad.conf", tree, **settings))
        daemon.wait_ready()
        return daemon

    return start


@pytest.fixture
def follow(bus, cleanup):
    """follow() gives a Mirror of the running daemon."""
    return lambda: cleanup(Mirror(bus.connect()))


@pytest.fixture
def serve(start_daemon, follow, default_root, default_settings):
    """serve(**settings) starts a Daemon and gives a Mirror of it, with the Daemon as .daemon."""

    def start(root=default_root, **settings):
        daemon = start_daemon(root, **{**default_settings, **settings})
        mirror = follow()
        mirror.daemon = daemon
        return mirror

    return start
