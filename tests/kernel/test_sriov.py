"""Enabling four virtual functions on a switchdev device, and undoing it."""

import pytest

from harness import guest
from harness.guest import hca
from harness.kernel_view import wait_until_equal_to_kernel

KINDS = ("device-added", "device-removed", "netdev-attached", "netdev-detached", "resync")
VFS = range(4)
ENABLE = [f"set pf/{vf + 2} netdev=rep{vf}" for vf in VFS] + [f"add vf{vf} link=roce netdev=eth{vf}" for vf in VFS]
DISABLE = [f"del vf{vf}" for vf in VFS] + [f"set pf/{vf + 2} netdev=" for vf in VFS]


@pytest.fixture
def mirror(serve):
    guest.add_dummies("uplink", *(f"{prefix}{vf}" for prefix in ("rep", "eth") for vf in VFS))
    hca("add pf link=raw ports=8", "set pf/1 netdev=uplink")
    return serve()


def binding(kind, port, netdev):
    return kind, {"port": port, "netdev": netdev, "netdev_index": guest.ifindex(netdev)}


def representors(kind):
    return [binding(kind, vf + 2, f"rep{vf}") for vf in VFS]


def expect_in_order(mirror, events_by_device):
    """The kernel's order is kept for each device."""
    for device, events in events_by_device.items():
        mirror.expect(*events, among=KINDS, only={"device": device}, forget=False)
    assert len(mirror.select(*KINDS)) == sum(map(len, events_by_device.values()))
    mirror.forget()
    wait_until_equal_to_kernel(mirror)


@pytest.mark.since_linux(6, 12)
def test_every_step_is_an_event(mirror):
    hca(*ENABLE)
    expect_in_order(mirror, {
        "pf": representors("netdev-attached"),
        **{f"vf{vf}": [("device-added", {}), binding("netdev-attached", 1, f"eth{vf}")] for vf in VFS},
    })
    hca(*DISABLE)
    expect_in_order(mirror, {
        "pf": representors("netdev-detached"),
        **{f"vf{vf}": [("device-removed", {})] for vf in VFS},
    })
    assert mirror.model.manager["Health"] == "ok"
    assert [event for event in mirror.events if event.kind == "health"] == []


@pytest.mark.since_linux(6, 12)
def test_also_when_all_is_undone_before_the_daemon_looks(mirror):
    with mirror.daemon.paused():
        hca(*ENABLE, *DISABLE)
    gone = {"transient": True}
    expect_in_order(mirror, {
        "pf": representors("netdev-attached") + representors("netdev-detached"),
        **{
            f"vf{vf}": [("device-added", gone), binding("netdev-attached", 1, f"eth{vf}"), ("device-removed", gone)]
            for vf in VFS
        },
    })
    assert {event.path for event in mirror.events if event.details["device"] != "pf"} == {"/"}
    assert all("device_index" in event.details for event in mirror.events)


@pytest.mark.before_linux(6, 12)
def test_without_notifications_the_devices_are_told_and_a_resync_finds_the_bindings(mirror, client):
    with mirror.daemon.paused():
        hca(*ENABLE, *DISABLE)
    expect_in_order(mirror, {
        f"vf{vf}": [("device-added", {"transient": True}), ("device-removed", {"transient": True})] for vf in VFS
    })

    hca(*ENABLE)
    for vf in VFS:
        mirror.wait_for(f"vf{vf}/1", NetdevName=f"eth{vf}")
    # This kernel gives no sign when a netdev that already exists is attached.
    client.call_manager("Refresh")
    wait_until_equal_to_kernel(mirror)
    assert sorted(event.details["netdev"] for event in mirror.select("netdev-attached", device="pf")) == [
        f"rep{vf}" for vf in VFS
    ]
