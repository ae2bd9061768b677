"""Settings files, exclusions and reloading."""

import pytest

from harness.client import refused
from harness.paths import RDMAD, SOURCE
from harness.process import run
from harness.waiting import wait_equal


def check_config(path):
    return run(RDMAD, "--check-config", "--config", path, check=False)


def test_the_shipped_file_is_valid_with_every_default_spelled_out(tmp_path):
    lines = (SOURCE / "config/rdmad.conf").read_text().splitlines(keepends=True)
    config = tmp_path / "rdmad.conf"
    config.write_text("".join(line if line.startswith("# ") else line.removeprefix("#") for line in lines))
    assert "\nPollInterval=" in config.read_text()
    assert check_config(config).returncode == 0


@pytest.mark.parametrize("text, culprit", [
    ("[Daemon]\nPollIntervall=1s", "PollIntervall"),
    ("[Daemon]\nPollInterval=soon", "PollInterval"),
    ("[Daemon]\nHistorySize=-1", "HistorySize"),
    ("[Health]\nPollInterval=1s", "PollInterval"),
    ("[Health]\nErrorLimit=symbol_error", "ErrorLimit"),
    ("[Ports]\nwhat is this", "Key=value"),
])
def test_a_mistake_is_reported_with_file_line_and_key(tmp_path, bus, tree, text, culprit):
    config = tmp_path / "rdmad.conf"
    config.write_text(text)
    start = run(RDMAD, "--config", config, "--sysfs-root", tree, check=False, env=bus.environment)
    for result in check_config(config), start:
        (line,) = result.stderr.splitlines()
        assert result.returncode > 0 and f"{config}:2" in line and culprit in line


def test_ordinary_spellings(serve):
    mirror = serve()
    mirror.daemon.config.write_bytes(
        b"\xef\xbb\xbf[counters]\r\n  minimumage = 2s \r\n; a remark\r\n\r\n[PORTS]\r\nExpected = a, b\r\nexpected=c"
    )
    mirror.daemon.reload()
    wait_equal(lambda: mirror.model.manager["ExpectedPorts"], ["a", "b", "c"])
    assert mirror.model.manager["MinimumCounterAgeUsec"] == 2_000_000


def test_drop_ins_apply_in_order(tmp_path, serve):
    drop_ins = tmp_path / "rdmad.conf.d"
    drop_ins.mkdir()
    for name, age in ("20-late.conf", "3s"), ("10-early.conf", "2s"), ("30-late.conf.bak", "4s"):
        (drop_ins / name).write_text(f"[Counters]\nMinimumAge={age}\n")
    assert serve().model.manager["MinimumCounterAgeUsec"] == 3_000_000


def test_reload_returns_with_the_new_settings_in_force(serve, client, authorised):
    serve().daemon.configure(MinimumAge="5s")
    client.call_manager("Reload")
    assert client.model().manager["MinimumCounterAgeUsec"] == 5_000_000


def test_a_failed_reload_keeps_all_of_the_old_settings(serve, client, authorised):
    daemon = serve().daemon
    daemon.configure(MinimumAge="5s", FlapCount="many")
    with refused("BadSettings") as error:
        client.call_manager("Reload")
    assert "FlapCount" in str(error.value)
    daemon.reload()
    daemon.wait_for_output("FlapCount")
    assert client.model().manager["MinimumCounterAgeUsec"] == 1000


def test_a_reload_can_turn_polling_on(tree, serve):
    mirror = serve(PollInterval="off", ResyncInterval="off")
    mirror.daemon.reload(PollInterval="20ms")
    tree.add_infiniband("mlx5_0")
    mirror.wait_for_devices("mlx5_0")


@pytest.mark.parametrize("key, value", [
    ("ExcludeNames", "efa_*"), ("ExcludeDrivers", "efa"), ("ExcludePciAddresses", "0000:02:00.0"),
])
def test_exclusions_follow_the_settings(tree, serve, key, value):
    tree.add_infiniband("mlx5_0")
    tree.add_efa("efa_0")
    mirror = serve(**{key: value})
    assert list(mirror.model.devices) == ["mlx5_0"]
    mirror.daemon.reload(**{key: ""})
    mirror.wait_for_devices("mlx5_0", "efa_0")
    mirror.daemon.reload(**{key: value})
    mirror.wait_for_devices("mlx5_0")


def test_a_rename_moves_a_device_into_and_out_of_an_exclusion(tree, serve):
    device = tree.add_infiniband("mlx5_0")
    mirror = serve(ExcludeNames="hidden")
    device.rename("hidden")
    mirror.wait_for_devices()
    device.rename("mlx5_0")
    mirror.wait_for_devices("mlx5_0")
