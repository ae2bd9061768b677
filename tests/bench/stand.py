"""The programs under measurement, with their default settings, on a private bus."""

import contextlib
import io
import socket
import sys
import tempfile
import time
from pathlib import Path

from harness.api import MANAGER, MANAGER_PATH
from harness.bus import Bus
from harness.client import Client
from harness.daemon import Daemon
from harness.paths import EXPORTER, RDMAD
from harness.process import Process
from harness.waiting import wait_until

from .probe import probe


def cpu_ms(*processes):
    """Of all threads, those that have ended too. The clock is the one that clock_getcpuclockid() gives."""
    return sum(time.clock_gettime(~process.pid << 3 | 2) for process in processes) * 1000


def resident_mb(process):
    return process.status("VmRSS") * 1024 / 1e6


def _free_tcp_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _listens(tcp_port):
    with socket.socket() as connection:
        return connection.connect_ex(("127.0.0.1", tcp_port)) == 0


class Stand(contextlib.ExitStack):
    """For the /sys at `tree`, or the running kernel."""

    def __init__(self, tree=None):
        super().__init__()
        self._tree = tree
        self._config = Path(self.enter_context(tempfile.TemporaryDirectory()), "rdmad.conf")
        self._config.touch()
        self.bus = self.enter_context(Bus())
        self.client = Client(self.bus.connect())
        self.daemon = None

    def __exit__(self, *error):
        # The harness prints the daemon's log as it ends, which is of use only after a failure.
        with contextlib.redirect_stdout(sys.stderr if error[0] else io.StringIO()):
            return super().__exit__(*error)

    def probe(self, *arguments, **schedule):
        return probe(self.bus, *arguments, **schedule)

    def time_command(self, *command, **schedule):
        return self.probe("run", "--", *command, **schedule).median_ms()

    def time_daemon_start(self, rounds):
        source = ["--sysfs-root", Path(self._tree)] if self._tree else []
        return self.probe("start", "--", RDMAD, "--config", self._config, *source, rounds=rounds).median_ms()

    def start_daemon(self):
        self.daemon = self.enter_context(Daemon(self.bus, self._config, self._tree))
        self.daemon.wait_ready()

    def fresh_pause_ms(self):
        """The spacing at which each request for counters causes a read. Peers get the same."""
        return self.client.get(MANAGER_PATH, MANAGER, "MinimumCounterAgeUsec") // 1000 + 20

    def start_exporter(self):
        return self._start_server(EXPORTER, "--listen")

    def start_node_exporter(self):
        return self._start_server(
            "prometheus-node-exporter", "--collector.disable-defaults", "--collector.infiniband",
            "--web.disable-exporter-metrics", f"--path.sysfs={Path(self._tree or '/sys')}", "--web.listen-address",
        )

    def _start_server(self, *command):
        tcp_port = _free_tcp_port()
        server = self.enter_context(Process(*command, f"127.0.0.1:{tcp_port}", env=self.bus.environment))
        server.tcp_port = tcp_port
        wait_until(lambda: _listens(tcp_port) or not server.running, f"{command[0]} to listen")
        assert server.running, server.output
        return server

    def scrape(self, server, rounds):
        return self.probe(
            "scrape", "--age-metric=rdmad_sample_age_seconds", server.tcp_port,
            rounds=rounds, pause_ms=self.fresh_pause_ms(),
        )
