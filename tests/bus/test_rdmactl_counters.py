"""rdmactl counters."""

import json
import shlex

import pytest

from harness import rdmactl
from harness.rdmactl import assert_refused, attempt, json_lines, parsed, rows, text
from harness.waiting import wait_until


def changes_during(bus, directory, **values):
    """What rdmactl reports for a command that sets these counters."""
    script = "; ".join(f"echo {value} >{name}.new && mv {name}.new {name}" for name, value in values.items())
    result = attempt(bus, "counters", "--json", "--", "sh", "-c", f"cd {shlex.quote(str(directory.path))}; {script}")
    assert result.returncode == 0, result.stderr
    return {change["name"]: change for change in json.loads(result.stderr)["changes"]}


@pytest.fixture
def port(tree):
    return tree.add_infiniband("mlx5_0").port()


def test_values_units_and_saturation(bus, port, serve):
    port.set_counters(port_rcv_data=1000, link_downed=255)
    serve()
    printed = rows(text(bus, "counters"))
    table = {row["COUNTER"]: (row["SET"], row["VALUE"], row["UNIT"], row["NOTE"]) for row in printed}
    assert table["rx_bytes"] == ("traffic", "4000", "bytes", "-")
    assert table["port_rcv_data"] == ("standard", "1000", "words", "-")
    assert table["link_downed"] == ("standard", "255", "events", "saturated")


def test_what_is_not_counted_is_not_zero(bus, tree, serve):
    tree.add_roce("rxe0", "eth0", driver="rxe")
    serve()
    (sample,) = parsed(bus, "counters")
    assert (sample["tx_bytes"], sample["tx_packets"]) == (None, 0)
    assert rows(text(bus, "counters"))[0]["VALUE"] == "-"


def test_errors_leaves_the_rest_out(bus, port, serve):
    serve()
    (sample,) = parsed(bus, "counters", "--errors")
    names = {row["COUNTER"] for row in rows(text(bus, "counters", "--errors"))}
    assert names == {*sample["standard"], *sample["driver"]}
    assert "symbol_error" in names and "port_rcv_data" not in names


def test_the_counters_of_a_device_come_with_its_name(bus, tree, serve):
    tree.add_efa("efa_0")
    serve()
    assert [sample["port"] for sample in parsed(bus, "counters", "efa_0")] == [None, 1]
    assert [sample["port"] for sample in parsed(bus, "counters", "efa_0/1")] == [1]


def test_a_command_is_measured_from_its_start_to_its_end_despite_the_floor(bus, port, serve, client):
    serve(MinimumAge="300ms")
    client.read_counters("mlx5_0/1")
    port.set_counters(port_xmit_data=1000)
    changes = changes_during(bus, port / "counters", port_xmit_data=1250)
    assert {name: change["change"] for name, change in changes.items()} == {"tx_bytes": 1000, "port_xmit_data": 250}


def test_wraps_resets_and_saturation_give_no_absurd_change(bus, port, serve):
    port.set_hw_counters(out_of_buffer=2**32 - 10, packet_seq_err=5000)
    port.set_counters(port_xmit_wait=2**32 - 10, link_downed=250)
    serve()
    changes = changes_during(bus, port / "hw_counters", out_of_buffer=5, packet_seq_err=7)
    changes |= changes_during(bus, port / "counters", port_xmit_wait=5, link_downed=255)
    assert {name: (change["change"], change["reset"], change["saturated"]) for name, change in changes.items()} == {
        "out_of_buffer": (15, False, False), "packet_seq_err": (7, True, False),
        "port_xmit_wait": (5, True, False), "link_downed": (5, False, True),
    }
    assert [name for name, change in changes.items() if change["per_second"]] == ["out_of_buffer"]


def test_a_gauge_may_fall(bus, tree, serve):
    port = tree.add_roce("bnxt_re0", "eth0", driver="bnxt_en").port()
    port.set_hw_counters(active_qps=9)
    serve()
    change = changes_during(bus, port / "hw_counters", active_qps=4)["active_qps"]
    assert (change["change"], change["reset"]) == (-5, False)


@pytest.mark.parametrize("script, status", [("exit 0", 0), ("exit 42", 42), ("kill -INT $PPID $$", 130)])
def test_the_command_keeps_its_output_and_status(bus, port, serve, script, status):
    serve()
    result = attempt(bus, "counters", "mlx5_0", "--", "sh", "-c", f'echo "$0"; {script}', "--json")
    assert (result.returncode, result.stdout) == (status, "--json\n")
    assert "No counter changed" in result.stderr


def test_the_report_can_go_to_a_file_and_a_missing_command_is_127(bus, port, serve, tmp_path):
    serve()
    assert attempt(bus, "counters", "--json", "--output", tmp_path / "report", "--", "true").stderr == ""
    assert json.loads((tmp_path / "report").read_text())["changes"] == []
    assert_refused(attempt(bus, "counters", "--", tmp_path / "missing"), 127, "cannot run")


def test_watch_prints_each_change_once_and_notices_new_devices(bus, tree, port, serve, cleanup):
    serve()
    watch = cleanup(rdmactl.start(bus, "counters", "--watch", "--errors", "--json", "--interval", "20ms"))

    def changes_after_more_reports():
        wanted = len(json_lines(watch.output)) + 3
        wait_until(lambda: len(json_lines(watch.output)) >= wanted, "more reports")
        return [(c["device"], c["name"], c["change"]) for line in json_lines(watch.output) for c in line["changes"]]

    device = tree.add_infiniband("late")
    late = device.port()
    assert attempt(bus, "wait", "late").returncode == 0
    assert changes_after_more_reports() == []
    late.set_counters(symbol_error=3, port_rcv_data=8)
    assert changes_after_more_reports() == [("late", "symbol_error", 3)]
    device.rename("later")
    assert attempt(bus, "wait", "later").returncode == 0
    changes_after_more_reports()
    device.port().set_counters(symbol_error=4)
    assert changes_after_more_reports()[1:] == [("later", "symbol_error", 1)]
    assert text(bus, "counters", "--watch", "--interval", "10ms", "--iterations", "2").count("No counter changed") == 2
