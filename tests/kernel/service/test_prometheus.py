"""The socket-activated exporter, scraped by a real Prometheus."""

import contextlib
import json
import urllib.parse
import urllib.request

from harness import guest
from harness.process import Process, run
from harness.system import systemctl, unit_property
from harness.waiting import TIMEOUT, wait_equal

EXPORTER_ADDRESS = "127.0.0.1:9879"
PROMETHEUS_ADDRESS = "127.0.0.1:9090"


def fetch(address, path):
    with urllib.request.urlopen(f"http://{address}{path}", timeout=TIMEOUT) as response:
        return response.read().decode()


def query(expression):
    """The values of the series; None while Prometheus is starting."""
    with contextlib.suppress(OSError):
        answer = fetch(PROMETHEUS_ADDRESS, "/api/v1/query?" + urllib.parse.urlencode({"query": expression}))
        return [series["value"][1] for series in json.loads(answer)["data"]["result"]]


def test_scrape_starts_the_exporter_and_the_daemon(cleanup, tmp_path):
    guest.hca("add mlx5_0 driver=mlx5_core symbol_error=7")
    systemctl("start", "rdmad-exporter.socket")
    assert unit_property("Listen", "rdmad-exporter.socket") == f"{EXPORTER_ADDRESS} (Stream)"
    assert unit_property("ActiveState", "rdmad-exporter.service") == "inactive"

    config = tmp_path / "prometheus.yml"
    config.write_text(json.dumps({
        "rule_files": ["/usr/share/rdmad/rdmad.rules.yml"],
        "scrape_configs": [
            {"job_name": "rdmad", "scrape_interval": "3s", "static_configs": [{"targets": [EXPORTER_ADDRESS]}]},
        ],
    }))
    cleanup(Process(
        "prometheus", f"--config.file={config}", f"--storage.tsdb.path={tmp_path / 'data'}",
        f"--web.listen-address={PROMETHEUS_ADDRESS}",
    ))
    symbol_errors = 'node_infiniband_symbol_error_total{device="mlx5_0",port="1"}'
    wait_equal(lambda: query(symbol_errors), ["7"], timeout=3 * TIMEOUT)
    guest.hca("set mlx5_0/1 symbol_error=9")
    wait_equal(lambda: query(symbol_errors), ["9"])

    run("promtool", "check", "metrics", input=fetch(EXPORTER_ADDRESS, "/metrics"))
