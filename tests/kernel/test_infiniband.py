"""Native InfiniBand: pushed through verbs where holding a context is safe, and polled elsewhere."""

import pytest

from harness import guest
from harness.api import UNKNOWN_U32
from harness.guest import hca, ip
from harness.kernel_view import sysfs_gids, wait_until_equal_to_kernel
from harness.waiting import wait_equal

PORT = "hca/1"
LANES = {"1x": 1, "2x": 2, "4x": 4, "8x": 8, "12x": 12}
LANE_MBPS = {
    "sdr": 2500, "ddr": 5000, "qdr": 10_000, "fdr10": 10_000, "fdr": 14_000, "edr": 25_000, "hdr": 50_000,
    "ndr": 100_000, **({"xdr": 200_000} if guest.KERNEL_SERIES >= (6, 12) else {}),
}


def contexts_held(daemon):
    return sum("uverbs" in target for target in daemon.descriptors())


@pytest.mark.parametrize("driver", ["mlx5_core", pytest.param("mlx4_core", marks=pytest.mark.slow)])
def test_changes_are_pushed(serve, driver):
    mirror = serve()
    hca(f"add hca driver={driver} lid=10 fw=28.39.1002")
    mirror.expect(("device-added", {}), ("port-ready", {"new": True}))
    mirror.wait_for("hca", Driver=driver, Protocol="ib", FirmwareVersion="28.39.1002", HcaType="fakehca")
    mirror.wait_for(PORT, LinkLayer="infiniband", MtuBytes=4096, SubnetPrefix="fe80:0000:0000:0000", PKeys=[0xffff])

    for setting, name, new in [
        ("lid=42", "Lid", "42"), ("lmc=2", "Lmc", "2"), ("sm_lid=7", "SmLid", "7"),
        ("pkey.3=0x8001", "PKeys", "0xffff 0x8001"),
    ]:
        hca(f"set hca {setting}")
        mirror.expect(("port-changed", {"property": name, "new": new}), among=("port-changed", "port-state"))
    for old, new in ("active", "down"), ("down", "init"), ("init", "active"):
        hca(f"set hca state={new}")
        mirror.expect(("port-state", {"old": old, "new": new}))
    mirror.wait_for(PORT, LinkDowns=1, Ready=True)

    hca("set hca gid.2=fe80::1234", "set hca event=client_reregister")
    mirror.expect(("gid-added", {"gid_index": 2, "gid": "fe80::1234", "gid_type": "ib"}))
    mirror.wait_for_gids(PORT, *sysfs_gids(PORT))
    wait_until_equal_to_kernel(mirror)


def test_a_flap_within_a_millisecond_is_counted_and_remembered(serve, client):
    hca("add hca driver=mlx5_core")
    mirror = serve(WarningHold="3s")
    hca("set hca state=down", "set hca state=active")
    events = mirror.expect(("port-state", {"new": "down"}), ("port-state", {"new": "active"}))
    mirror.wait_for(PORT, State="active", LinkDowns=1)
    assert [event for event in client.history()[0] if event.kind == "port-state"] == events
    mirror.wait_event("health", old="warning", new="ok")


def test_a_context_is_held_only_where_it_is_safe(serve):
    guest.add_veth("eth0")
    hca("add hca driver=mlx5_core", "add opa driver=hfi1", "add mlx5_9")
    hca("add roce driver=mlx5_core link=roce netdev=eth0")
    mirror = serve()
    wait_equal(lambda: contexts_held(mirror.daemon), 1)
    with mirror.daemon.paused():
        hca("del hca")
    mirror.expect(("device-removed", {"device": "hca"}))
    wait_equal(lambda: contexts_held(mirror.daemon), 0)


def test_what_is_never_announced_is_polled(serve):
    hca("add hca driver=hfi1", "add pushed driver=mlx5_core state=init")
    mirror = serve(PollInterval="100ms")
    hca("set hca lid=99", "set pushed state=armed")
    mirror.wait_for(PORT, Lid=99)
    mirror.wait_for("pushed/1", State="armed")


def test_polling_leaves_settled_ports_alone(serve):
    guest.add_veth("eth0")
    hca("add hca driver=hfi1", "add pushed driver=mlx5_core", "add roce link=roce netdev=eth0",
        "add unused driver=hfi1 state=down")
    serve(PollInterval="50ms", Interval="off")
    guest.wait_for_queries(PORT, "port", 60)
    queries = guest.wait_for_queries(PORT, "port", 60)
    assert queries["pushed/1"] == 0 and queries["roce/1"] <= 6 and queries["unused/1"] <= 20


def test_every_width_and_speed(serve):
    speeds, widths = list(LANE_MBPS), list(LANES)
    ports = {number: (speed, widths[number % len(widths)]) for number, speed in enumerate(speeds, 1)}
    invalid = len(ports) + 1
    hca(
        f"add hca ports={invalid} gids=1 pkeys=1 pma=none hw=none",
        *(f"set hca/{number} speed={speed} width={width}" for number, (speed, width) in ports.items()),
        f"set hca/{invalid} width=invalid",
    )
    mirror = serve()
    for number, (speed, width) in ports.items():
        mirror.wait_for(f"hca/{number}", Speed=speed, WidthLanes=LANES[width], RateMbps=LANES[width] * LANE_MBPS[speed])
    mirror.wait_for(f"hca/{invalid}", State="active", RateMbps=UNKNOWN_U32, WidthLanes=UNKNOWN_U32)


def test_a_fatal_error_is_critical(serve):
    hca("add hca driver=mlx5_core")
    mirror = serve()
    hca("set hca event=device_fatal")
    mirror.wait_for_health(PORT, "critical", "device-fatal")


def test_ipoib_and_its_pkey_children(modules, serve, client):
    hca("add hca driver=mlx5_core ports=2 pkey.1=0x8001")
    mirror = serve(SettleTime="100ms")
    modules("ib_ipoib")
    for number in 1, 2:
        mirror.wait_for(f"hca/{number}", NetdevName=f"ib{number - 1}", NetdevIndex=guest.ifindex(f"ib{number - 1}"))
    mirror.expect(*(("netdev-attached", {}),) * 2)

    ip("link add link ib1 name storage type ipoib pkey 0x8001")
    mirror.wait_for("hca/2", UpperNetdevs=[(guest.ifindex("storage"), "storage", {"kind": "ipoib", "pkey": 0x8001})])
    assert client.find_ports("storage") == client.find_ports("ib1") == [mirror.model.path("hca/2")]

    ip("link set ib0 name fabric")
    mirror.expect(("netdev-renamed", {"port": 1, "old": "ib0", "new": "fabric"}))
    ip("link set fabric up")
    guest.wait_for_carrier("fabric")
    client.call_manager("Refresh")
    mirror.wait_for_health(PORT, "ok")
    ip("link set fabric down")
    mirror.wait_for_health(PORT, "warning", "ipoib-down")
