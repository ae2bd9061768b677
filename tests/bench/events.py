"""How long after the kernel's own announcement a client hears of a change."""

from harness import guest
from harness.paths import RDMACTL

from . import hosts
from .report import compare
from .stand import Stand, cpu_ms

# Far enough apart that the daemon does not coalesce one change with the one before. Pings get the same pause.
PAUSE_MS = 50
TEST_DRIVER = "--file=/sys/kernel/debug/fakehca"
INFINIBAND_FLAP = [TEST_DRIVER, "--change=set ib/1 state=down", "--change=set ib/1 state=active", "--source=verbs:ib"]


def _delays(stand, stimulus, sign, *command, rounds):
    listener = ["--", *command] if command else []
    return stand.probe("delay", *stimulus, f"--sign={sign}", *listener, rounds=rounds, pause_ms=PAUSE_MS)


def _compare_monitor(stand, stimulus, text):
    printed = _delays(stand, stimulus, text, RDMACTL, "monitor", rounds=20)
    compare("rdmactl monitor", printed.median_ms(), "Ping", printed.median_ms("ping"))


def _compare_signal(work, signals, at_most):
    compare(work, signals.median_ms(), "Ping", signals.median_ms("ping"), at_most=at_most)
    compare(work, signals.median_ms(), "Ping right after another", signals.median_ms("warm-ping"))


def _port_change(random, stimulus):
    hosts.add_test_devices(hosts.draw_shapes(random, 7))
    with Stand() as stand:
        stand.start_daemon()
        signals = _delays(stand, stimulus, "port-state", rounds=150)
        _compare_signal("Event signal", signals, at_most=1.5)
        compare("Event signal, p99", signals.p99_ms(), "Ping", signals.median_ms("ping"), at_most=5)
        _compare_monitor(stand, stimulus, "[PORT_STATE]")


def roce_port_change(random):
    """Carrier loss and return: what the signal adds to rtnetlink"""
    guest.add_rxe("rxe", "cable", "10.200.0.1/24")
    peer_down_and_up = ["--file=/sys/class/net/cable-peer/flags", "--change=0x1002", "--change=0x1003"]
    _port_change(random, [*peer_down_and_up, "--source=link:cable"])


def infiniband_port_change(random):
    """Port down and up: what the signal adds to the verbs event"""
    hosts.add_infiniband("ib")
    _port_change(random, INFINIBAND_FLAP)


def new_device(random):
    """A device with its GIDs: what InterfacesAdded adds to REGISTER"""
    hosts.add_test_devices(hosts.draw_shapes(random, 8))
    hosts.add_netdevs({"fresh": ["10.200.0.1"]})
    stimulus = [TEST_DRIVER, "--change=add vf link=roce netdev=fresh", "--undo=del vf", "--source=register"]
    with Stand() as stand:
        stand.start_daemon()
        signals = _delays(stand, stimulus, "port-added", rounds=30)
        _compare_signal("InterfacesAdded", signals, at_most=10)
        _compare_monitor(stand, stimulus, "[REGISTER]")


def _cost_of_event():
    """The delay, and the daemon's CPU time for each event, background work included."""
    rounds = 40
    with Stand() as stand:
        stand.start_daemon()
        before = cpu_ms(stand.daemon)
        delay = _delays(stand, INFINIBAND_FLAP, "port-state", rounds=rounds).median_ms()
        return delay, (cpu_ms(stand.daemon) - before) / rounds


def scaling(random):
    """One port change among 64 ports and among 640"""
    _, medium, large = hosts.draw_hosts(random).values()
    hosts.add_infiniband("ib")
    hosts.add_test_devices(medium)
    few = _cost_of_event()
    hosts.add_test_devices(large[len(medium):], first=len(medium))
    many = _cost_of_event()
    # "The same", within the noise of the emulator.
    compare("Event signal, 640 ports", many[0], "64 ports", few[0], at_most=1.2)
    compare("daemon CPU meanwhile, per event", many[1], "64 ports", few[1])
