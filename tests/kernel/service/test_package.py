"""What dpkg does to the host."""

from pathlib import Path

from harness.process import run
from harness.system import dpkg, install_package, on_both_buses, systemctl, unit_property

PLACES = ("/etc/systemd/system", "/var/lib/systemd/deb-systemd-helper-enabled")


def leftovers():
    return [*Path("/etc").glob("rdmad*"), *(path for place in PLACES for path in Path(place).rglob("*rdmad*"))]


def running_programs():
    return run("pgrep", "--list-name", "^rdmad", check=False).stdout.split()[1::2]


@on_both_buses
def test_purge_leaves_nothing_and_install_starts_the_daemon_alone():
    systemctl("enable", "--now", "rdmad-exporter.socket")
    systemctl("start", "rdmad.service", "rdmad-exporter.service")
    assert sorted(running_programs()) == ["rdmad", "rdmad-exporter"]
    files = [Path(line) for line in run("dpkg", "--listfiles", "rdmad").stdout.splitlines() if Path(line).is_file()]
    assert Path("/etc/rdmad/rdmad.conf") in files

    dpkg("--purge", "rdmad")
    try:
        assert running_programs() == []
        assert [path for path in files if path.exists()] + leftovers() == []
        assert "rdmad" not in run("busctl", "list").stdout
        # So that the next installation has to make its user known to the bus, as the first does.
        run("userdel", "rdmad")
    finally:
        install_package()

    assert running_programs() == ["rdmad"]
    assert unit_property("UnitFileState") == "enabled"
    for unit in ("rdmad-exporter.socket", "rdmad-wait-online.service"):
        assert (unit_property("UnitFileState", unit), unit_property("ActiveState", unit)) == ("disabled", "inactive")
