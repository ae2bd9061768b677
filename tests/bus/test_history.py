"""GetHistory."""

import time

import pytest

from harness.client import refused
from harness.waiting import wait_until


@pytest.fixture
def serve_with_events(tree, serve):
    def start(count, **settings):
        port = tree.add_infiniband("mlx5_0").port()
        mirror = serve(**settings)
        for lid in range(100, 100 + count):
            port.write(lid=hex(lid))
            mirror.wait_event("port-changed", new=str(lid))
        return mirror, mirror.model.manager["InstanceId"]

    return start


def test_it_replays_the_signals(serve_with_events, client):
    start = time.time()
    mirror, _ = serve_with_events(3)
    assert client.history() == (mirror.events, False, False)
    assert [event.sequence for event in mirror.events] == [1, 2, 3]
    assert all(start <= event.realtime_usec / 1e6 <= time.time() for event in mirror.events)
    assert client.model().manager["LastSequence"] == 3


def test_cursor_and_limit(serve_with_events, client):
    mirror, instance = serve_with_events(5)
    assert client.history(instance, after=1, limit=2) == (mirror.events[1:3], False, True)
    assert client.history(instance, after=3, limit=2) == (mirror.events[3:], False, False)
    for cursor in 5, 2**64 - 1:
        assert client.history(instance, after=cursor) == ([], False, False)


def test_it_says_when_events_have_left_it(serve_with_events, client):
    mirror, instance = serve_with_events(5, HistorySize=3)
    assert client.history(instance, after=1) == (mirror.events[2:], True, False)
    assert client.history(instance, after=2) == (mirror.events[2:], False, False)


@pytest.mark.parametrize("instance", ["", "0" * 32])
def test_a_cursor_of_another_instance_is_refused(serve_with_events, client, instance):
    serve_with_events(2)
    with refused("WrongInstance"):
        client.history(instance, after=1)


@pytest.mark.slow
def test_it_holds_10000_events(tree, serve, client, authorised):
    port = tree.add_roce("mlx5_0", "eth0").port()
    mirror = serve(PollInterval="off")
    for generation in range(1, 7):
        for index in range(2, 1002):
            port.set_gid(index, f"2001:db8:{generation}::{index}", netdev="eth0")
        client.call_manager("Refresh")
    wait_until(lambda: len(mirror.events) > 10_000, "all events")
    events, truncated, _ = client.history()
    assert len(events) == 10_000 and truncated
    mirror.catch_up()
    assert events == mirror.events[events[0].sequence - 1:events[-1].sequence]
