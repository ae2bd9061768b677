"""rdmactl list, show, gids and gid, and what all verbs share."""

import os
import signal

import pytest

from harness import rdmactl
from harness.paths import RDMACTL, SOURCE
from harness.process import run
from harness.rdmactl import assert_refused, attempt, parsed, rows, text


@pytest.fixture
def host(tree, serve):
    tree.add_infiniband("mlx5_10", states=("active", "down"))
    tree.add_roce("mlx5_2", "eth4", ["192.0.2.1", "fd00::1", "198.51.100.1"])
    tree.add_efa("efa_0")
    return serve()


def test_list_is_the_default_and_sorts_numbers_as_numbers(bus, host):
    table = rows(text(bus))
    assert [row["PORT"] for row in table] == ["efa_0/1", "mlx5_2/1", "mlx5_10/1", "mlx5_10/2"]
    assert table[1] == {
        "PORT": "mlx5_2/1", "STATE": "active", "PHYSICAL": "link-up", "LINK": "ethernet", "RATE": "100 Gb/s",
        "NETDEV": "eth4", "PCI": "0000:02:00.0", "HEALTH": "ok",
    }
    assert (table[0]["LINK"], table[0]["NETDEV"]) == ("-", "-")


@pytest.mark.parametrize("name, ports", [
    ("mlx5_10", ["mlx5_10/1", "mlx5_10/2"]), ("mlx5_10:2", ["mlx5_10/2"]), ("eth4", ["mlx5_2/1"]),
    ("0000:02:00.0", ["mlx5_2/1"]),
])
def test_any_name_of_a_port_selects_it(bus, host, name, ports):
    assert [row["PORT"] for row in rows(text(bus, "list", name))] == ports


def test_json_has_every_property_and_null_for_the_unknown(bus, host):
    efa, roce, infiniband = parsed(bus, "show")
    (port,) = roce["ports"]
    for record, properties in ((roce, host.model.devices["mlx5_2"]), (port, host.model.ports["mlx5_2/1"])):
        assert {key.replace("_", "") for key in record} - {"path"} == {key.lower() for key in properties} - {"device"}
    assert (port["lid"], port["bond"], port["rate_mbps"], roce["physical_function"]) == (None, None, 100000, None)
    assert (efa["board_id"], efa["ports"][0]["link_layer"]) == (None, None)
    assert infiniband["ports"][0]["pkeys"] == [0xffff]
    assert parsed(bus, "show", "eth4") == [roce]


def test_common_options_go_before_or_after_the_verb(bus, host):
    environment = {**os.environ, "DBUS_SESSION_BUS_ADDRESS": bus.address, "DBUS_SYSTEM_BUS_ADDRESS": "unix:path=/none"}
    before = run(RDMACTL, "--json", "--bus", "session", "gids", env=environment).stdout
    after = run(RDMACTL, "gids", "--bus=session", "--json", env=environment).stdout
    assert before == after == text(bus, "--json", "gids")


def test_show_gives_the_device_and_only_the_port_named(bus, host):
    lines = [line.strip() for line in text(bus, "show", "mlx5_10/1").splitlines()]
    assert [line for line in lines if ":" not in line] == ["Device mlx5_10", "", "Port mlx5_10/1"]
    assert {"Firmware: 28.39.1002", "PCIe link: 16 GT/s x16", "LID: 11", "P_Keys: 0xffff", "Netdev: -"} <= set(lines)


def test_a_device_with_more_ports_than_the_bus_allows_calls(bus, tree, serve):
    with tree.new_device("switch") as device:
        for number in range(1, 201):
            device.add_port(number, "Ethernet", slots=0)
    serve(PollInterval="1min")
    assert [row["PORT"] for row in rows(text(bus, "list", "switch"))] == [f"switch/{n}" for n in range(1, 201)]


def test_gids_lists_the_table_and_marks_the_preferred_entry(bus, host):
    table = rows(text(bus, "gids", "eth4"))
    assert [(int(row["INDEX"]), row["GID"], row["TYPE"], row["NETDEV"]) for row in table] == host.model.gids("mlx5_2/1")
    assert [row["INDEX"] for row in table if row["NOTE"] == "preferred"] == ["3"]
    assert [entry["ipv4"] for entry in parsed(bus, "gids", "eth4") if entry["preferred"]] == ["192.0.2.1"]


def test_gids_of_all_ports_are_those_of_each(bus, host):
    devices = {name.partition("/")[0] for name in host.model.ports}
    assert len(parsed(bus, "gids")) > len(parsed(bus, "gids", "eth4"))
    assert parsed(bus, "gids") == parsed(bus, "gids", *devices)
    assert text(bus, "gids") == text(bus, "gids", *devices)


@pytest.mark.parametrize("options, index", [
    ([], 3), (["--family", "ipv6"], 5), (["--type", "roce-v1"], 2), (["--subnet", "198.51.100.0/24"], 7),
    (["--netdev", "eth4"], 3),
])
def test_gid_prints_only_the_index(bus, host, options, index):
    assert text(bus, "gid", "eth4", *options) == f"{index}\n"


def test_gid_explains_that_nccl_picks_worse(bus, tree, serve):
    tree.add_roce("mlx5_0", "eth0", ["fd00::1"])
    serve()
    explanation = text(bus, "gid", "mlx5_0", "--explain")
    assert explanation.startswith("3\n") and "NCCL:    0\n" in explanation and "Warning: " in explanation
    assert [warning["code"] for warning in parsed(bus, "gid", "mlx5_0")["warnings"]] == ["nccl-differs"]


def test_a_name_that_is_not_utf8_is_escaped_once_and_found_either_way(bus, tree, serve):
    raw = os.fsdecode(b"bad\xff\x1b")
    tree.add_infiniband(raw, node_desc="a")
    serve()
    for name in (raw, r"bad\xff\x1b"):
        assert rows(text(bus, "list", name))[0]["PORT"] == r"bad\xff\x1b/1"


def test_a_host_without_devices_is_not_an_error(bus, serve):
    serve()
    assert (text(bus), parsed(bus), parsed(bus, "counters"), parsed(bus, "resources")) == ("", [], [], [])


@pytest.mark.parametrize("arguments, status, cause", [
    (["--frobnicate"], 2, "--frobnicate"),
    (["frobnicate"], 2, "frobnicate"),
    (["--bus", "tram"], 2, "tram"),
    (["gid"], 2, "PORT is required"),
    (["show", "nope\x1b[2J"], 1, r"'nope\x1b[2J'"),
    (["history", "nope"], 1, "'nope'"),
    (["gid", "mlx5_10"], 1, "mlx5_10/1, mlx5_10/2"),
    (["gid", "eth4", "--subnet", "203.0.113.0/24"], 1, "no GID for eth4"),
    (["gid", "eth4", "--subnet", "nonsense"], 1, "subnet"),
    (["wait", "--timeout", "soon"], 2, "'soon' is not a duration"),
    (["wait", "--count", "-1"], 2, "--count"),
    (["history", "--since", "then"], 2, "'then'"),
    (["counters", "--enable", "x"], 2, "name the ports"),
    (["counters", "--watch", "--qp"], 2, "exclude each other"),
    (["counters", "--"], 2, "a command"),
    (["resources"], 1, "cannot read efa_0 and 2 others: "),
    (["top"], 2, "needs a terminal"),
    (["check", "--frobnicate"], 3, "--frobnicate"),
    (["--bus", "tram", "check"], 3, "tram"),
    (["check", "--rate", "fast"], 3, "'fast'"),
])
def test_bad_input_gets_one_line(bus, host, arguments, status, cause):
    assert_refused(attempt(bus, *arguments), status, cause)


@pytest.mark.parametrize("verb", "list show gids counters resources top monitor history check".split())
def test_no_daemon_and_no_bus_get_one_line(bus, verb):
    status = 3 if verb == "check" else 1
    assert_refused(attempt(bus, verb, "--json"), status, "rdmad is not running")
    bus.kill()
    assert_refused(attempt(bus, verb, "--json"), status, "cannot connect to the system bus")


def test_a_closed_pipe_is_quiet_and_a_full_disk_is_not(bus, host, cleanup):
    reader, writer = os.pipe()
    os.close(reader)
    piped = cleanup(rdmactl.start(bus, "show", stdout=cleanup(open(writer, "w")), restore_signals=False))
    assert (piped.wait(), piped.output) == (-signal.SIGPIPE, "")
    full = cleanup(rdmactl.start(bus, "list", stdout=cleanup(open("/dev/full", "w"))))
    assert full.wait() == 1 and "No space left" in full.output


@pytest.mark.parametrize("words, completions", [
    (["g"], ["gids", "gid"]), (["--json", "wait", "--t"], ["--timeout"]), (["gid", "--family", ""], ["ipv4", "ipv6"]),
    (["show", "mlx5_1"], ["mlx5_10/1", "mlx5_10/2"]), (["check", "--rate", ""], []),
])
def test_bash_completion(bus, host, words, completions):
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _rdmactl "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    result = run("bash", "-c", script, SOURCE / "clients/rdmactl/rdmactl.bash", RDMACTL, *words, env=bus.environment)
    assert result.stdout.split() == completions
