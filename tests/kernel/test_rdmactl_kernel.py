"""What rdmactl and the exporter can show only on a real kernel."""

import json
import sys
from pathlib import Path

from harness import guest, rdmactl
from harness.exporter import page_once, parse_metrics
from harness.rdmactl import assert_refused, attempt, json_lines, parsed, rows, text
from harness.waiting import wait_until


def test_monitor_and_history_follow_renames(bus, serve, cleanup):
    mirror = serve()
    monitor = cleanup(rdmactl.start(bus, "monitor", "--after", "0"))
    guest.add_rxe("rxe0", "eth0", "192.0.2.1/24")
    index = mirror.wait_for("rxe0")["Index"]
    assert attempt(bus, "wait", "eth0", "--family", "ipv4").returncode == 0
    guest.rdma("dev set rxe0 name fast")
    monitor.wait_for_output(f"[RENAME]\tdev {index} fast old rxe0\n")
    assert f"[NETDEV_ATTACH]\tdev {index} rxe0 port 1 netdev {guest.ifindex('eth0')} eth0\n" in monitor.output

    guest.rdma("link delete fast")
    monitor.wait_for_output("[UNREGISTER]")
    for name in ("rxe0/1", "fast"):
        kinds = [event["kind"] for event in json_lines(text(bus, "history", "--json", name))]
        assert [kind for kind in kinds if "device" in kind] == ["device-added", "device-renamed", "device-removed"]


def test_optional_counters_are_changed_one_at_a_time(bus, serve):
    guest.hca("add mlx5_0")
    serve()

    def enabled(*options):
        return {counter["name"] for counter in parsed(bus, "counters", *options, "mlx5_0") if counter["enabled"]}

    assert enabled("--optional") == set()
    assert enabled("--enable", "cc_rx_ce_pkts,cc_rx_cnp_pkts") == {"cc_rx_ce_pkts", "cc_rx_cnp_pkts"}
    assert enabled("--disable", "cc_rx_cnp_pkts") == {"cc_rx_ce_pkts"}
    assert guest.rdma_json("stat mode")[0]["optional-counters"] == ["cc_rx_ce_pkts"]
    assert_refused(attempt(bus, "counters", "mlx5_0", "--enable", "nonsense"), 1, "nonsense")


def test_qp_counters_and_resources_name_the_process(bus, serve, cleanup):
    guest.hca("add mlx5_0")
    serve()
    (state,) = parsed(bus, "counters", "mlx5_0", "--qp-mode", "type,pid")
    assert (state["mode"], sorted(state["criteria"])) == ("auto", ["pid", "type"])
    holder = cleanup(guest.hold_a_qp("mlx5_0"))
    process = {"PID": str(holder.pid), "name": Path(sys.executable).name}

    def seen(column, *arguments):
        return [{"PID": row["PID"], "name": row[column]} for row in rows(text(bus, *arguments))]

    wait_until(lambda: process in seen("PROCESS", "counters", "--qp"), "the counter set")
    wait_until(lambda: process in seen("HOLDER", "resources"), "the holder")
    (device,) = parsed(bus, "resources", "mlx5_0")
    assert [entry["counts"]["qp"] for entry in device["holders"] if entry["pid"] == holder.pid] == [1]


def test_a_hung_device_costs_only_its_own_counters(bus, serve):
    guest.hca("add good", "add hung")
    serve()
    text(bus, "counters")
    guest.hca("set hung pma_delay_us=60000000")
    result = attempt(bus, "counters", "--json", "--", "hca", "set", "good", "port_xmit_packets+=5")
    report = json.loads(result.stderr)
    assert {(change["device"], change["change"]) for change in report["changes"]} == {("good", 5)}
    assert report["stale"] == ["hung/1"]

    metrics = parse_metrics(page_once(bus))
    assert metrics['rdmad_port_transmit_packets_total{device="good",port="1"}'] == 5
    assert [series for series in metrics if series.startswith("rdmad_sample_stale")] == [
        'rdmad_sample_stale{device="hung",port="1"}'
    ]


def test_a_hung_device_hides_no_resources_of_the_others(bus, serve):
    guest.hca("add good hw=none", "add hung")
    mirror = serve(StaleAfter="1s")
    assert [row["MODE"] for row in rows(text(bus, "counters", "--qp", "good"))] == ["none"]
    guest.hca("set hung pma_delay_us=60000000")
    text(bus, "counters")
    mirror.wait_for("hung", Stale=True)
    result = attempt(bus, "resources")
    assert {row["DEVICE"] for row in rows(result.stdout)} == {"good"}
    assert result.returncode == 1 and result.stderr.startswith("rdmactl: cannot read hung: ")
