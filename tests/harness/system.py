"""The guest's own systemd, system bus and journal."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from gi.repository import Gio

from .api import MANAGER, MANAGER_PATH, SERVICE
from .process import run

SETTINGS = Path("/etc/rdmad/rdmad.conf.d/test.conf")
AS_ORDINARY_USER = ("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups")
MANAGER_OBJECT = (SERVICE, MANAGER_PATH, MANAGER)

on_both_buses = pytest.mark.parametrize("bus_program", ["dbus-daemon", "dbus-broker"])


def systemctl(*arguments, **options):
    return run("systemctl", *arguments, **options)


def unit_property(name, unit="rdmad.service"):
    return systemctl("show", "--value", f"--property={name}", unit).stdout.strip()


def journal(*matches):
    return [json.loads(line) for line in run("journalctl", "--output=json", *matches).stdout.splitlines()]


def dpkg(*arguments):
    # Its first run reads the list of every file on the host, over 9p.
    subprocess.run(["dpkg", *arguments], check=True, timeout=600)


def install_package():
    dpkg("--install", os.environ["RDMAD_PACKAGE"])


class SystemBus:
    """Replaces the program that serves the bus, if it is not this one."""

    def __init__(self, program):
        alias = Path("/etc/systemd/system/dbus.service")
        if alias.is_symlink() != (program == "dbus-broker"):
            systemctl("stop", "dbus.socket", "dbus.service")
            systemctl("enable" if program == "dbus-broker" else "disable", "dbus-broker.service")
            systemctl("start", "dbus.service")
        assert program in os.readlink(f"/proc/{unit_property('MainPID', 'dbus.service')}/exe")

    def connect(self):
        flags = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
        return Gio.DBusConnection.new_for_address_sync(Gio.dbus_address_get_for_bus_sync(Gio.BusType.SYSTEM), flags)

    def reload(self):
        run("busctl", "call", "org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus", "ReloadConfig")
