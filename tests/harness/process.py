"""Child processes whose output is kept in a file, where it can never block them."""

import contextlib
import os
import signal
import subprocess
import tempfile
from pathlib import Path

from .waiting import TIMEOUT, wait_until


def run(*command, check=True, **options):
    """Runs a command to its end; gives the CompletedProcess, with text."""
    result = subprocess.run(
        command, capture_output=True, text=True, errors="surrogateescape", timeout=TIMEOUT, **options
    )
    assert not check or result.returncode == 0, f"{command} gave {result.returncode}: {result.stderr}"
    return result


class Process:
    """A command in the background. As a context manager it is killed at the end."""

    def __init__(self, *command, **options):
        self._log = tempfile.TemporaryFile("a+b")
        options = {"stdin": subprocess.DEVNULL, "stdout": self._log, "stderr": self._log, **options}
        self.child = subprocess.Popen(command, **options)
        self.pid = self.child.pid

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    @property
    def output(self):
        descriptor = self._log.fileno()
        return os.pread(descriptor, os.fstat(descriptor).st_size, 0).decode(errors="replace")

    @property
    def running(self):
        return self.child.poll() is None

    def lines_with(self, text):
        return [line for line in self.output.splitlines() if text in line]

    def wait_for_output(self, text):
        wait_until(lambda: text in self.output or not self.running, f"the output {text!r}")
        assert text in self.output

    def wait(self):
        """Gives the exit status."""
        wait_until(lambda: not self.running, f"{self.child.args[0]} to exit")
        return self.child.returncode

    def signal(self, number):
        self.child.send_signal(number)

    def stop(self):
        self.signal(signal.SIGTERM)
        return self.wait()

    def kill(self):
        self.child.kill()
        self.wait()

    @contextlib.contextmanager
    def paused(self):
        self.signal(signal.SIGSTOP)
        try:
            wait_until(lambda: self.thread_states() <= {"T", "D"}, "all threads to stop")
            yield
        finally:
            self.signal(signal.SIGCONT)

    def thread_states(self):
        states = set()
        for stat in Path(f"/proc/{self.pid}/task").glob("*/stat"):
            with contextlib.suppress(OSError):
                states.add(stat.read_text().rpartition(")")[2].split()[0])
        return states

    def status(self, field):
        """A number from /proc/PID/status, such as Threads or RssAnon (KiB)."""
        lines = Path(f"/proc/{self.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(f"{field}:"))

    def anonymous_kib(self):
        """Exact, whereas the kernel brings RssAnon up to date only in large steps."""
        lines = Path(f"/proc/{self.pid}/smaps_rollup").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith("Anonymous:"))

    def descriptors(self):
        """What each open descriptor points at."""
        targets = []
        for link in Path(f"/proc/{self.pid}/fd").iterdir():
            with contextlib.suppress(OSError):
                targets.append(os.readlink(link))
        return targets
