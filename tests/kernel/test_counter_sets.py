"""Counters and resources from the real ib_core."""

import pytest

from harness import guest
from harness.api import COUNTERS, DEVICE
from harness.client import Client, refused
from harness.guest import hca, rdma
from harness.kernel_view import numbers_in, port_directory
from harness.process import Process, run
from harness.vendors import PMA_BASIC, PMA_EXTENDED
from harness.waiting import wait_equal, wait_until

PORT = "hca/1"


def netlink_counters(port):
    (counters,) = guest.rdma_json(f"statistic show link {port}")
    return {name: value for name, value in counters.items() if name not in ("ifindex", "ifname", "port")}


def enabled_optional_counters(port):
    return [name for mode in guest.rdma_json(f"statistic mode link {port}") for name in mode["optional-counters"]]


def test_values_equal_the_kernels_for_each_kind_of_support(serve, client):
    values = "symbol_error=3 port_rcv_data=1000 port_xmit_data=5000000000 port_rcv_packets=9 out_of_buffer=77"
    kinds = {
        "none": ([], None, None),
        "basic": (PMA_BASIC, 4000, None),
        "noietf": (PMA_BASIC, 4000, 2 * 10**10),
        "ext": (PMA_EXTENDED, 4000, 2 * 10**10),
    }
    hca(*(f"add {kind} pma={kind} {values}" for kind in kinds))
    serve()
    for kind, (names, received, sent) in kinds.items():
        port = f"{kind}/1"
        sample = client.read_counters(port)
        assert sample.get("Standard", {}) == numbers_in(port_directory(port) / "counters")
        assert sorted(sample.get("Standard", {})) == sorted(names)
        assert sample["Driver"] == netlink_counters(port) == numbers_in(port_directory(port) / "hw_counters")
        assert (sample.get("RxBytes"), sample.get("TxBytes"), sample["Driver"]["out_of_buffer"]) == (received, sent, 77)
        assert sample.get("Saturated", []) == (["port_xmit_data"] if kind == "basic" else [])


def test_a_set_too_large_for_netlink_comes_from_sysfs(serve, client):
    hca("add hca hw=huge RcvHdrOvr255=7")
    assert "too long" in run("rdma", "statistic", "show", "link", PORT, check=False).stderr
    serve()
    counters = client.read_counters(PORT)["Driver"]
    assert counters == numbers_in(port_directory(PORT) / "hw_counters")
    assert (len(counters), counters["RcvHdrOvr255"]) == (256, 7)


def test_soft_roce_counts_real_packets_and_no_bytes(serve, client, cleanup):
    guest.add_rxe("rxe0", "eth0", "192.0.2.1/24")
    serve()
    ping_pong = ("ibv_rc_pingpong", "-d", "rxe0", "-g", "1", "-n", "50")
    server = cleanup(Process(*ping_pong))
    wait_until(lambda: run(*ping_pong, "127.0.0.1", check=False).returncode == 0, "the exchange")
    assert server.wait() == 0
    sample = client.read_counters("rxe0/1")
    assert sample["Driver"] == netlink_counters("rxe0/1")
    assert sample["TxPackets"] == sample["Driver"]["sent_pkts"] >= 100 and "TxBytes" not in sample


def test_optional_counters_are_changed_one_by_one(serve, client):
    hca("add hca")
    rdma(f"statistic set link {PORT} optional-counters cc_tx_cnp_pkts")
    mirror = serve(Interval="200ms")

    def set_optional(**changes):
        client.call(mirror.model.path(PORT), COUNTERS, "SetOptional", "a{sb}", changes)

    mirror.wait_for(PORT, Optional={"cc_rx_ce_pkts": False, "cc_rx_cnp_pkts": False, "cc_tx_cnp_pkts": True})
    set_optional(cc_rx_ce_pkts=True)
    assert enabled_optional_counters(PORT) == ["cc_rx_ce_pkts", "cc_tx_cnp_pkts"]
    hca("set hca cc_rx_ce_pkts=7")
    wait_equal(lambda: mirror.model.counters[PORT]["Driver"].get("cc_rx_ce_pkts"), 7)

    for name in "no_such_counter", "out_of_buffer":
        with refused("InvalidArgs"):
            set_optional(cc_rx_cnp_pkts=True, **{name: True})
    set_optional(cc_rx_ce_pkts=False, cc_tx_cnp_pkts=False)
    assert enabled_optional_counters(PORT) == []
    mirror.wait_for(PORT, Driver=netlink_counters(PORT))


def test_the_settings_enable_optional_counters_on_each_new_device(serve):
    hca("add early", "add plain hw=plain")
    mirror = serve(EnableOptional="cc_rx_cnp_pkts")
    hca("add late")
    for port in "early/1", "late/1":
        wait_equal(lambda: enabled_optional_counters(port), ["cc_rx_cnp_pkts"])
    mirror.wait_for_faults("plain")


def test_an_ordinary_user_may_read_but_not_change(serve, bus):
    hca("add hca")
    path = serve().model.path(PORT)
    bus.socket.parent.chmod(0o755)
    busctl = ("busctl", f"--address={bus.address}", "call", "org.rdmad.Rdma1", path, COUNTERS)
    assert "out_of_buffer" in run(*busctl, "Describe", user="nobody").stdout
    change = run(*busctl, "SetOptional", "a{sb}", "1", "cc_rx_ce_pkts", "true", user="nobody", check=False)
    assert change.returncode > 0 and "denied" in change.stderr.lower()
    assert enabled_optional_counters(PORT) == []


def test_qp_counter_sets_and_resources(serve, client, cleanup):
    hca("add hca qp.out_of_sequence=5")
    mirror = serve()
    port, device = mirror.model.path(PORT), mirror.model.path("hca")
    with refused("InvalidArgs"):
        client.call(port, COUNTERS, "SetQpCounterMode", "as", ["colour"])
    client.call(port, COUNTERS, "SetQpCounterMode", "as", ["type", "pid"])
    assert "auto" in run("rdma", "statistic", "qp", "mode").stdout

    holder = cleanup(guest.hold_a_qp("hca"))
    (counter_set,) = wait_until(lambda: client.call(port, COUNTERS, "GetQpCounters")["sets"], "a counter set")
    state = client.call(port, COUNTERS, "GetQpCounters")
    assert (state["mode"], sorted(state["criteria"])) == ("auto", ["pid", "type"])
    assert (counter_set["pid"], counter_set["counters"]["out_of_sequence"]) == (holder.pid, 5)
    assert counter_set["qps"] == [qp["lqpn"] for qp in guest.rdma_json("resource show qp") if qp["type"] == "RC"]
    assert client.read_counters(PORT)["Driver"]["out_of_sequence"] == 5

    resources = client.call(device, DEVICE, "GetResources")
    (summary,) = guest.rdma_json("resource")
    assert resources["counts"] == {kind: n for kind, n in summary.items() if kind not in ("ifindex", "ifname")}
    (counts,) = [entry["counts"] for entry in resources["holders"] if entry.get("pid") == holder.pid]
    assert {kind: counts[kind] for kind in ("pd", "cq", "qp")} == {"pd": 1, "cq": 1, "qp": 1}
    assert any("kernel" in entry for entry in resources["holders"]) and not resources["truncated"]

    holder.kill()
    client.call(port, COUNTERS, "SetQpCounterMode", "as", [])
    wait_equal(lambda: client.call(port, COUNTERS, "GetQpCounters")["mode"], "none")


def test_errors_rise_saturate_and_are_cleared(modules, serve):
    modules("ib_umad")
    hca("add hca")
    mirror = serve(Interval="200ms", WarningHold="1h")
    mirror.wait_for(PORT, RxBytes=0)
    hca("set hca local_link_integrity_errors=99")
    mirror.expect(("counter-errors", {"increases": {"local_link_integrity_errors": 15}}))
    mirror.wait_for_health(PORT, "warning", "errors-rising", "counter-saturated")
    run("perfquery", "-C", "hca", "-P", "1", "-R")
    mirror.expect(("counter-reset", {"counters": ["local_link_integrity_errors"]}))
    mirror.wait_for_health(PORT, "warning", "errors-rising")


def test_concurrent_callers_share_one_hardware_read(serve, bus):
    hca("add hca")
    serve(Interval="off")
    clients = [Client(bus.connect()) for _ in range(10)]
    clients[0].read_counters(PORT)
    before = guest.firmware_queries()[PORT]["pma"]
    hca("set hca pma_delay_us=60000000")
    calls = [client.start_reading_counters(max_age_usec=0) for client in clients]
    for client in clients:
        client.find_ports(PORT)
    hca("set hca pma_delay_us=0")
    assert all(call.result() for call in calls)
    wait_equal(lambda: guest.firmware_queries()[PORT]["pma"] - before, len(PMA_EXTENDED))


@pytest.mark.slow
def test_unused_ports_are_sampled_rarely(serve):
    hca("add hca ports=2", "set hca/2 state=down")
    serve(Interval="50ms")
    assert guest.wait_for_queries(PORT, "pma", 10 * len(PMA_EXTENDED))["hca/2"] <= len(PMA_EXTENDED)
