"""A small, healthy host with three kinds of adapter. As a program, it writes DIRECTORY/sys."""

import sys
from pathlib import Path

from .tree import Tree


def build_example_host(tree):
    infiniband = tree.add_infiniband("mlx5_0", states=("active", "down"))
    infiniband.port(1).write(rate="400 Gb/sec (4X NDR)")
    infiniband.port(1).set_counters(
        port_xmit_data=81_250_000_000, port_rcv_data=79_400_000_000,
        port_xmit_packets=80_100_000, port_rcv_packets=78_300_000,
    )
    tree.add_ipoib("ib0", infiniband)

    roce = tree.add_roce("mlx5_1", "eth0", addresses=("192.0.2.10",))
    tree.add_netdev("eth0.100", lowers=("eth0",), uevent="DEVTYPE=vlan")
    roce.port().set_roce_address(4, "2001:db8::10", "eth0.100")
    roce.port().set_hw_counters(np_cnp_sent=1200, out_of_sequence=3)

    tree.add_efa("efa_0").port().set_hw_counters(tx_bytes=5_000_000, rx_bytes=4_000_000, tx_pkts=900, rx_pkts=700)


if __name__ == "__main__":
    build_example_host(Tree(Path(sys.argv[1])))
