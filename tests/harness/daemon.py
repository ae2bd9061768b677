"""The real daemon, started as systemd would start it."""

import signal
import socket
import threading
import uuid

from .paths import RDMAD
from .process import Process
from .settings import settings_text
from .waiting import wait_until


class Daemon(Process):
    """Serves `tree`, or the running kernel. As a context manager it must end cleanly when told to."""

    def __init__(self, bus, config, tree=None, wrapper=(), options=(), **settings):
        self.config = config
        self._settings = {}
        self.notifications = []
        self._expected_to_run = True
        self.configure(**settings)

        name = f"rdmad-notify-{uuid.uuid4()}"
        self._notify = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._notify.bind(f"\0{name}")
        # The daemon would block on a full socket, so it is read whatever the test is doing.
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()
        arguments = [*options, "--config", config, *(["--sysfs-root", tree] if tree else [])]
        super().__init__(*wrapper, RDMAD, *arguments, env={**bus.environment, "NOTIFY_SOCKET": f"@{name}"})

    def __exit__(self, *_):
        try:
            status = self.stop() if self._expected_to_run else 0
        finally:
            self.kill()
            self._notify.shutdown(socket.SHUT_RD)
            self._listener.join()
            self._notify.close()
            print(self.output)
        assert status == 0
        assert "Sanitizer" not in self.output and "runtime error" not in self.output

    def _listen(self):
        while datagram := self._notify.recv(4096):
            self.notifications += datagram.decode().splitlines()

    def wait_ready(self, times=1):
        wait_until(lambda: self.notifications.count("READY=1") >= times or not self.running, "READY=1")
        assert self.running, self.output

    def wait(self):
        self._expected_to_run = False
        return super().wait()

    def configure(self, **settings):
        """Changes these settings in the file, and leaves the others."""
        self._settings.update(settings)
        self.config.write_text(settings_text(self._settings))

    def reload(self, **settings):
        if settings:
            self.configure(**settings)
        times_ready = self.notifications.count("READY=1")
        self.signal(signal.SIGHUP)
        self.wait_ready(times_ready + 1)
