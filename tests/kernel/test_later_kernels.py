"""Notifications that Linux 6.12 does not send, from the test driver."""

import pytest

from harness import guest
from harness.guest import hca, ip, rdma

RENAME, NETDEV_RENAME = 4, 5
KINDS = ("device-renamed", "netdev-renamed", "unknown", "resync")

pytestmark = pytest.mark.since_linux(6, 12)


def test_an_unknown_type_is_passed_on_and_causes_a_resync(serve):
    hca("add hca")
    mirror = serve()
    hca("set hca lid=77 quiet", "set hca notify=42")
    mirror.expect(
        ("unknown", {"number": 42, "device": "hca"}), ("resync", {"reason": "unknown-event", "lost": False}),
        among=KINDS,
    )
    mirror.wait_for("hca/1", Lid=77)


def test_renames_that_nldev_tells_too_give_one_event_each(serve):
    guest.add_veth("eth0")
    hca("add a link=roce netdev=eth0")
    mirror = serve()
    with mirror.daemon.paused():
        for old, new in ("a", "b"), ("b", "c"):
            rdma(f"dev set {old} name {new}")
            hca(f"set {new} notify={RENAME}")
    mirror.expect(
        ("device-renamed", {"old": "a", "new": "b"}), ("device-renamed", {"old": "b", "new": "c"}), among=KINDS
    )
    with mirror.daemon.paused():
        for old, new in ("eth0", "lan0"), ("lan0", "lan1"):
            ip(f"link set dev {old} down", f"link set dev {old} name {new}")
            hca(f"set c notify={NETDEV_RENAME}")
    mirror.expect(
        ("netdev-renamed", {"old": "eth0", "new": "lan0"}), ("netdev-renamed", {"old": "lan0", "new": "lan1"}),
        among=KINDS,
    )
