import pytest


@pytest.fixture
def serve(start_daemon, follow, tree):
    """serve(**settings) serves `tree` with short intervals and gives a Mirror, with the Daemon as .daemon."""

    def start(root=tree, **settings):
        daemon = start_daemon(root, **{"PollInterval": "20ms", "MinimumAge": "1ms", **settings})
        mirror = follow()
        mirror.daemon = daemon
        return mirror

    return start
