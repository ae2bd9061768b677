"""Runs rdmad-exporter on a test's bus, on loopback, and reads its metrics."""

import http.client
import re

from .paths import EXPORTER
from .process import Process, run
from .waiting import TIMEOUT, wait_until


def parse_metrics(page):
    """The value of each series, by its text. No series may be there twice."""
    samples = [line.rpartition(" ") for line in page.splitlines() if not line.startswith("#")]
    metrics = {series: float(value) for series, _, value in samples}
    assert len(metrics) == len(samples)
    return metrics


def page_once(bus, *arguments):
    return run(EXPORTER, "--once", *arguments, env=bus.environment).stdout


class Exporter(Process):
    def __init__(self, bus, wrapper=(), **options):
        super().__init__(*wrapper, EXPORTER, "--listen", "127.0.0.1:0", env=bus.environment, **options)
        self.port = int(wait_until(lambda: re.search(r"Listening on 127.0.0.1:(\d+)\n", self.output))[1])

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=TIMEOUT)

    def send(self, path="/metrics", method="GET"):
        connection = self.connect()
        connection.request(method, path)
        return connection

    def fetch(self, *request):
        """Gives the status and the body."""
        connection = self.send(*request)
        response = connection.getresponse()
        answer = response.status, response.read().decode()
        connection.close()
        return answer

    def metrics(self):
        status, page = self.fetch()
        assert status == 200, page
        return parse_metrics(page)
