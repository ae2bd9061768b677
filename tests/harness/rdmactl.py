"""Runs rdmactl on a test's bus."""

import json
import re
import shutil
import uuid

import pytest

from .paths import RDMACTL
from .process import Process, run
from .waiting import wait_until


def attempt(bus, *arguments, **options):
    """Gives the CompletedProcess, whatever the status."""
    return run(RDMACTL, *arguments, env=bus.environment, check=False, **options)


def text(bus, *arguments):
    return run(RDMACTL, *arguments, env=bus.environment).stdout


def parsed(bus, *arguments):
    return json.loads(text(bus, "--json", *arguments))


def json_lines(output):
    return [json.loads(line) for line in output.splitlines() if line.startswith(("{", "["))]


def rows(table):
    """The cells of each line, by heading."""
    headings, *lines = (re.split(r"\s{2,}", line.strip()) for line in table.splitlines())
    return [dict(zip(headings, cells, strict=True)) for cells in lines]


def start(bus, *arguments, **options):
    return Process(RDMACTL, *arguments, env=bus.environment, **options)


def assert_refused(result, status, cause):
    __tracebackhide__ = True
    assert (result.returncode, result.stdout) == (status, "")
    (line,) = result.stderr.splitlines()
    assert cause in line


class Top:
    """`rdmactl top` in a tmux server of its own. When it ends, the screen shows its status."""

    def __init__(self, bus, *arguments, width=120, height=24):
        if not shutil.which("tmux"):
            pytest.skip("tmux is not installed")
        self._tmux = ["tmux", "-u", "-f", "/dev/null", "-S", bus.socket.with_name(f"tmux-{uuid.uuid4().hex[:8]}")]
        command = ["sh", "-c", '"$@"; echo "status $?"; exec cat', "sh", RDMACTL, "top", *arguments]
        environment = {**bus.environment, "LC_ALL": "C.UTF-8"}
        run(*self._tmux, "new-session", "-d", "-x", str(width), "-y", str(height), *command, env=environment)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        print(self.screen())
        run(*self._tmux, "kill-server")

    def screen(self):
        return run(*self._tmux, "capture-pane", "-p").stdout

    def wait_for(self, pattern):
        __tracebackhide__ = True
        return wait_until(lambda: re.search(pattern, self.screen(), re.MULTILINE), f"{pattern!r} on the screen")

    def press(self, *keys):
        run(*self._tmux, "send-keys", *keys)

    def resize(self, width, height):
        run(*self._tmux, "resize-window", "-x", str(width), "-y", str(height))
