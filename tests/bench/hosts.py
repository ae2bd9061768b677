"""Generated hosts, as a /sys tree or on the test driver."""

import contextlib
import tempfile
from pathlib import Path
from typing import NamedTuple

from harness import guest
from harness.tree import Tree
from harness.vendors import PMA_BASIC, PMA_EXTENDED

SIZES = (8, 64, 640)


class Shape(NamedTuple):
    """One device."""

    link: str
    states: tuple
    extended_counters: bool = True
    addresses: int = 0


def draw_shapes(random, ports):
    shapes = []
    while ports:
        if random.random() < 0.6:
            states = random.choices(["active", "down"], [7, 1], k=min(ports, random.choice([1, 2, 4])))
            shapes.append(Shape("ib", tuple(states), extended_counters=random.random() < 0.8))
        else:
            shapes.append(Shape("roce", ("active",), addresses=random.randint(1, 3)))
        ports -= len(shapes[-1].states)
    return shapes


def draw_hosts(random):
    """Shapes by size. The largest repeats the one before it, so that they differ in nothing but size."""
    small, medium, large = SIZES
    hosts = {ports: draw_shapes(random, ports) for ports in (small, medium)}
    return hosts | {large: hosts[medium] * (large // medium)}


def addresses_of(number, count):
    return [f"10.{number // 256}.{number % 256}.{host + 1}" for host in range(count)]


@contextlib.contextmanager
def tree_of(shapes):
    with tempfile.TemporaryDirectory() as directory:
        tree = Tree(Path(directory))
        for number, shape in enumerate(shapes):
            name = f"mlx5_{number}"
            function = tree.add_pci_function(f"0000:{number // 32:02x}:{number % 32:02x}.0", "mlx5_core")
            if shape.link == "ib":
                pma = PMA_EXTENDED if shape.extended_counters else PMA_BASIC
                tree.add_infiniband(name, shape.states, pma=pma, function=function)
            else:
                tree.add_roce(name, f"eth{number}", addresses_of(number, shape.addresses), function=function)
        yield tree


def add_infiniband(name, *options):
    """As mlx5, one of the drivers whose port changes the daemon is told of."""
    guest.hca(f"add {name} driver=mlx5_core {' '.join(options)}")


def add_netdevs(addresses_by_name):
    if addresses_by_name:
        guest.ip(
            *(f"link add {name} up type dummy" for name in addresses_by_name),
            *(f"address add {ip}/24 dev {name}" for name, ips in addresses_by_name.items() for ip in ips),
        )


def add_test_devices(shapes, first=0):
    numbered = list(enumerate(shapes, first))
    add_netdevs({f"eth{n}": addresses_of(n, shape.addresses) for n, shape in numbered if shape.link == "roce"})
    for number, shape in numbered:
        name = f"mlx5_{number}"
        if shape.link == "ib":
            add_infiniband(name, f"ports={len(shape.states)}", "pma=ext" if shape.extended_counters else "pma=basic")
            guest.hca(*(f"set {name}/{port} state={state}" for port, state in enumerate(shape.states, 1)))
        else:
            guest.hca(f"add {name} link=roce netdev=eth{number}")


def add_soft_roce_devices(random, count):
    add_netdevs({f"eth{n}": addresses_of(n, random.randint(1, 3)) for n in range(count)})
    guest.rdma(*(f"link add rxe{n} type rxe netdev eth{n}" for n in range(count)))
