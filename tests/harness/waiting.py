"""Waiting on conditions. Bus messages are delivered only while one of these waits."""

import os
import time

from gi.repository import GLib

# Only a failing test waits this long, so it can allow for an emulated guest on a busy machine.
TIMEOUT = int(os.environ.get("RDMAD_TEST_TIMEOUT", 60))

_context = GLib.MainContext.default()


def _deliver_messages(longest_wait):
    alarm = GLib.timeout_source_new(int(longest_wait * 1000))
    alarm.set_callback(lambda *_: GLib.SOURCE_CONTINUE)
    alarm.attach(_context)
    _context.iteration(True)
    alarm.destroy()
    deadline = time.monotonic() + 0.2
    while time.monotonic() < deadline and _context.iteration(False):
        pass


def _wait(observe, accept, timeout):
    start = time.monotonic()
    while True:
        seen = observe()
        waited = time.monotonic() - start
        if accept(seen) or waited > timeout:
            return seen
        _deliver_messages(min(0.005 + waited / 5, 0.5))


def wait_until(condition, what="the condition", timeout=TIMEOUT):
    """Gives the first true value of condition()."""
    __tracebackhide__ = True
    value = _wait(condition, bool, timeout)
    assert value, f"waited {timeout} s for {what}"
    return value


def wait_equal(observe, expected, timeout=TIMEOUT):
    """Waits until observe() equals expected; a failure shows the difference."""
    __tracebackhide__ = True
    seen = _wait(observe, lambda value: value == expected, timeout)
    assert seen == expected


def wait_agree(*observers, timeout=TIMEOUT):
    """Waits until all observers give the same value."""
    __tracebackhide__ = True
    first, *others = _wait(
        lambda: [observe() for observe in observers],
        lambda values: all(value == values[0] for value in values),
        timeout,
    )
    for other in others:
        assert first == other
