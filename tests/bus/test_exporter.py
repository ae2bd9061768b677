"""rdmad-exporter, with Prometheus's own tools as judges."""

import json
import os
import re
import shutil
import socket
import urllib.request

import pytest

from harness.exporter import Exporter, page_once, parse_metrics
from harness.paths import EXPORTER, SOURCE
from harness.process import Process, run
from harness.rdmactl import assert_refused
from harness.waiting import wait_equal, wait_until

PORT = '{device="mlx5_0",port="1"}'


def tool(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


@pytest.fixture
def port(tree):
    return tree.add_infiniband("mlx5_0").port()


@pytest.fixture
def exporter(bus, cleanup):
    return cleanup(Exporter(bus))


def test_the_samples_of_node_exporters_own_test(bus, capture, serve):
    root = capture("node_exporter")
    serve(root)
    expected = parse_metrics((root / "expected/node_exporter.prom").read_text())
    metrics = parse_metrics(page_once(bus))
    assert len(expected) == 51
    assert {series: value for series, value in metrics.items() if series.startswith("node_")} == expected


def test_every_vendor_and_any_name_pass_promtool(bus, tree, port, serve):
    port.set_counters(port_rcv_data=1000, link_downed=255)
    port.set_hw_counters(**{"roce_slow_restart": 3, "Odd name,32": 4})
    tree.add_efa("efa_0").port().set_hw_counters(rx_bytes=1000)
    tree.add_roce("rxe0", "eth0", ["192.0.2.1"], driver="rxe")
    tree.add_infiniband(os.fsdecode(b'q"\\\xff'), node_desc="a")
    serve().wait_for_health("mlx5_0/1", "warning", "counter-saturated")

    page = page_once(bus)
    run(tool("promtool"), "check", "metrics", input=page)
    metrics = parse_metrics(page)
    assert metrics.items() >= {
        f"node_infiniband_port_data_received_bytes_total{PORT}": 4000,
        f"node_infiniband_roce_slow_restart_used_total{PORT}": 3,
        f"rdmad_port_receive_bytes_total{PORT}": 4000,
        f"rdmad_port_health_level{PORT}": 1,
        'rdmad_port_findings{device="mlx5_0",port="1",code="counter-saturated",severity="warning"}': 1,
        'rdmad_saturated_stat{device="mlx5_0",port="1",name="link_downed"}': 1,
        'rdmad_driver_stat{device="mlx5_0",port="1",name="Odd name,32"}': 4,
        'rdmad_driver_stat{device="efa_0",name="cmds_err"}': 0,
        'rdmad_port_receive_bytes_total{device="efa_0",port="1"}': 1000,
        'rdmad_port_preferred_gid_index{device="rxe0",port="1"}': 3,
        r'rdmad_port_active{device="q\"\\\\xff",port="1"}': 1,
    }.items()
    assert 'rdmad_port_receive_bytes_total{device="rxe0",port="1"}' not in metrics

    manual = (SOURCE / "docs/metrics.md").read_text()
    assert [name for name in re.findall(r"^# TYPE rdmad_(\w+)", page, re.MULTILINE) if f"`{name}`" not in manual] == []


def test_node_metrics_can_be_left_out(bus, port, serve):
    serve()
    without = parse_metrics(page_once(bus, "--no-node-metrics"))
    assert set(without) == {series for series in parse_metrics(page_once(bus)) if series.startswith("rdmad_")}


def test_scrapes_follow_counters_state_and_devices(tree, port, serve, exporter):
    mirror = serve()
    assert exporter.metrics()[f"node_infiniband_state_id{PORT}"] == 4
    port.set_counters(symbol_error=2)
    wait_equal(lambda: exporter.metrics()[f"node_infiniband_symbol_error_total{PORT}"], 2)

    port.set_state("down")
    late = tree.add_infiniband("late")
    mirror.wait_for("mlx5_0/1", State="down")
    mirror.wait_for("late/1")
    metrics = exporter.metrics()
    assert (metrics[f"node_infiniband_state_id{PORT}"], metrics[f"rdmad_port_link_downs_total{PORT}"]) == (1, 1)
    assert 'node_infiniband_symbol_error_total{device="late",port="1"}' in metrics

    late.remove()
    mirror.wait_for_devices("mlx5_0")
    assert [series for series in exporter.metrics() if '"late"' in series] == []


def test_one_bad_device_costs_only_its_own_series(bus, tree, port, serve):
    tree.add_infiniband("bad").port().make_unreadable("rate")
    serve()
    rates = [series for series in parse_metrics(page_once(bus)) if series.startswith("node_infiniband_rate")]
    assert rates == [f"node_infiniband_rate_bytes_per_second{PORT}"]


def test_a_missing_daemon_is_a_failed_scrape(bus, tree, port, start_daemon, exporter):
    for _ in range(2):
        status, body = exporter.fetch()
        assert status == 503 and "rdmad is not running" in body
        assert_refused(run(EXPORTER, "--once", env=bus.environment, check=False), 1, "rdmad is not running")
        daemon = start_daemon(tree)
        assert f"rdmad_port_active{PORT}" in exporter.metrics()
        daemon.stop()


def test_a_slow_scrape_blocks_neither_other_requests_nor_sigterm(port, serve, exporter):
    daemon = serve().daemon
    with daemon.paused():
        waiting = [exporter.send() for _ in range(3)]
        waiting.pop().close()
        assert exporter.fetch("/")[0] == 200
    assert [connection.getresponse().status for connection in waiting] == [200, 200]

    with daemon.paused():
        waiting = exporter.send()
        assert exporter.fetch("/")[0] == 200
        assert exporter.stop() == 0


def test_http_manners(port, serve, exporter):
    serve()
    assert exporter.fetch("/other")[0] == 404
    assert exporter.fetch("/metrics", "POST")[0] == 405
    assert exporter.fetch("/metrics", "HEAD") == (200, "")
    connection = exporter.connect()
    for _ in range(2):
        connection.request("GET", "/metrics")
        response = connection.getresponse()
        assert b"rdmad_port_active" in response.read() and not response.will_close


def test_connections_are_bounded_and_the_server_recovers(port, serve, exporter):
    serve()
    exporter.metrics()
    idle = [socket.create_connection(("127.0.0.1", exporter.port)) for _ in range(100)]
    # The bus, the listener and the connections.
    wait_equal(lambda: sum(target.startswith("socket:") for target in exporter.descriptors()), 2 + 64)
    queued = exporter.send()
    for connection in idle:
        connection.close()
    assert queued.getresponse().status == 200


def test_socket_activation(bus, port, serve, cleanup):
    serve()
    listener = cleanup(socket.create_server(("127.0.0.1", 0)))
    wrapper = ["sh", "-c", 'LISTEN_PID=$$ LISTEN_FDS=1 exec "$@" 3<&0 </dev/null', "sh"]
    exporter = cleanup(Exporter(bus, wrapper, stdin=listener))
    assert exporter.port == listener.getsockname()[1]
    assert f"rdmad_port_active{PORT}" in exporter.metrics()


def test_bad_input_gets_one_line(bus, exporter):
    for arguments, status, cause in [
        (["--frobnicate"], 2, "--frobnicate"),
        (["--listen", "127.0.0.1"], 2, "is not ADDRESS:PORT"),
        (["--listen", "127.0.0.1:65536"], 2, "is not ADDRESS:PORT"),
        (["--listen", f"127.0.0.1:{exporter.port}"], 1, "Address already in use"),
    ]:
        assert_refused(run(EXPORTER, *arguments, env=bus.environment, check=False), status, cause)


def test_prometheus_scrapes_it(port, serve, exporter, cleanup, tmp_path):
    port.set_counters(port_rcv_data=1000)
    serve()
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    config = tmp_path / "prometheus.yml"
    config.write_text(json.dumps({
        "global": {"scrape_interval": "1s"},
        "rule_files": [str(SOURCE / "config/rdmad.rules.yml")],
        "scrape_configs": [{"job_name": "rdmad", "static_configs": [{"targets": [f"127.0.0.1:{exporter.port}"]}]}],
    }))
    prometheus = cleanup(Process(
        tool("prometheus"), f"--config.file={config}", f"--storage.tsdb.path={tmp_path / 'data'}",
        f"--web.listen-address={address}",
    ))
    prometheus.wait_for_output("Server is ready")
    without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def stored():
        with without_proxy.open(f"http://{address}/api/v1/query?query=rdmad_port_receive_bytes_total") as response:
            return json.load(response)["data"]["result"]

    (series,) = wait_until(stored, "a scrape")
    assert (series["metric"]["device"], series["value"][1]) == ("mlx5_0", "4000")


def test_the_alerts():
    assert "SUCCESS" in run(tool("promtool"), "test", "rules", SOURCE / "tests/bus/rdmad.rules.test.yml").stdout
