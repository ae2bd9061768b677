"""Counters of every vendor, in a tree."""

import pytest

from harness.api import COUNTERS, ROOT_PATH, UNKNOWN_U64
from harness.client import refused
from harness.model import subset
from harness.vendors import EFA_DEVICE_COUNTERS, HW_COUNTERS, PMA_BASIC, PMA_EXTENDED
from harness.waiting import wait_equal, wait_until

PORT = "hca/1"
TRAFFIC = ("TxBytes", "RxBytes", "TxPackets", "RxPackets")


@pytest.fixture
def port(tree):
    return tree.add_infiniband("hca").port()


def newer_sample(client, sample):
    def read():
        latest = client.read_counters(PORT)
        return latest if latest["SampleTimeUsec"] > sample["SampleTimeUsec"] else None

    return wait_until(read, "a newer sample")


@pytest.mark.parametrize("rate", ["25 Gb/sec (1X EDR)", "300 Gb/sec (12X EDR)"])
def test_pma_data_counts_four_bytes_at_any_width(port, serve, client, rate):
    port.write(rate=rate)
    port.set_counters(port_rcv_data=1000, port_xmit_data=2**40, port_rcv_packets=7, port_xmit_packets=8)
    serve()
    sample = client.read_counters(PORT)
    assert [sample[key] for key in TRAFFIC] == [2**42, 4000, 8, 7]
    assert sample["Standard"]["port_rcv_data"] == 1000


@pytest.mark.parametrize("driver, values, traffic", [
    ("efa", {"tx_bytes": 2000, "rx_bytes": 1000, "tx_pkts": 4, "rx_pkts": 3, "send_bytes": 9}, [2000, 1000, 4, 3]),
    ("bnxt_en", {"tx_bytes": 2000, "rx_bytes": 1000, "tx_pkts": 4, "rx_pkts": 3}, [2000, 1000, 4, 3]),
    ("erdma", {"tx_bytes_cnt": 2000, "rx_bytes_cnt": 1000, "tx_packets_cnt": 4}, [2000, 1000, 4, 0]),
    ("ice", {"ip4OutOctets": 1500, "ip6OutOctets": 500, "ip4InOctets": 1000, "ip6InPkts": 3}, [2000, 1000, 0, 3]),
    ("hfi1", {"TxWords": 500, "RxWords": 250, "TxPkt": 4, "RxPkt": 3}, [2000, 1000, 4, 3]),
    ("rxe", {"sent_pkts": 4, "rcvd_pkts": 3}, [None, None, 4, 3]),
    ("mlx5_core", {"rx_write_requests": 5}, [None] * 4),
])
def test_traffic_from_hardware_counters(tree, serve, client, driver, values, traffic):
    tree.add_infiniband("hca", driver=driver, pma=()).port().set_hw_counters(**values)
    mirror = serve(Interval="20ms")
    sample = client.read_counters(PORT)
    assert [sample.get(key) for key in TRAFFIC] == traffic
    assert sample["Driver"] == dict.fromkeys(HW_COUNTERS[driver], 0) | values
    mirror.wait_for(PORT, **{key: UNKNOWN_U64 if value is None else value for key, value in zip(TRAFFIC, traffic)})


def test_counters_ext_widens_32_bit_counters(tree, serve, client):
    port = tree.add_infiniband("hca", driver="mlx4_core", pma=PMA_BASIC).port()
    port.set_counters(port_rcv_data=2**32 - 1)
    port.write({"counters_ext/port_rcv_data_64": 2**36})
    serve()
    sample = client.read_counters(PORT)
    assert (sample["RxBytes"], sample["Legacy"]) == (2**38, {"port_rcv_data_64": 2**36})


def test_a_device_has_counters_of_its_own(tree, serve, client):
    (tree.add_efa("efa_0") / "hw_counters").write(submitted_cmds=12)
    mirror = serve()
    device, port = mirror.model.path("efa_0"), mirror.model.path("efa_0/1")
    samples = client.start_reading_counters(device).result()
    assert set(samples) == {device, port}
    assert samples[device]["Driver"] == dict.fromkeys(EFA_DEVICE_COUNTERS, 0) | {"submitted_cmds": 12}


def test_lifespan_is_not_a_counter(port, serve, client):
    serve()
    sample = client.read_counters(PORT)
    assert "lifespan" not in sample["Driver"] and sample["LifespanUsec"] == 10_000


@pytest.mark.parametrize("content", [None, "N/A (no PMA)", "", "-1", "12 apples", 2**64])
def test_a_counter_without_a_number_is_absent(port, serve, client, content):
    if content is None:
        port.make_unreadable("counters/symbol_error")
    else:
        port.set_counters(symbol_error=content)
    mirror = serve(Interval="20ms")
    expected = {name: 0 for name in PMA_EXTENDED if name != "symbol_error"}
    assert newer_sample(client, client.read_counters(PORT))["Standard"] == expected
    mirror.wait_for(PORT, Standard=expected, Health="ok")
    mirror.wait_for_faults("hca")


def test_a_port_without_a_pma_has_no_fault_and_no_traffic(port, serve, client):
    port.set_counters(**dict.fromkeys(PMA_EXTENDED, "N/A (no PMA)"))
    serve()
    sample = newer_sample(client, newer_sample(client, client.read_counters(PORT)))
    assert not {"Standard", "Stale", *TRAFFIC} & set(sample)
    assert client.model().devices["hca"]["Faults"] == []


def test_saturation(tree, serve, client):
    stuck = {"link_downed": 255, "excessive_buffer_overrun_errors": 15, "port_xmit_discards": 65535,
             "port_rcv_data": 2**32 - 1}
    tree.add_infiniband("hca", pma=PMA_BASIC).port().set_counters(symbol_error=255, **stuck)
    mirror = serve(Interval="20ms")
    sample = client.read_counters(PORT)
    assert sorted(sample["Saturated"]) == sorted(stuck) and "RxBytes" not in sample
    mirror.wait_for_health(PORT, "warning", "counter-saturated")


def test_rates_divide_by_measured_time_and_are_not_clamped_to_the_link(port, serve, client):
    port.write(rate="2.5 Gb/sec (1X SDR)")
    serve(Interval="off")
    first = client.read_counters(PORT)
    port.set_counters(port_rcv_data=2 * 10**9)
    second = newer_sample(client, first)
    seconds = (second["SampleTimeUsec"] - first["SampleTimeUsec"]) / 1e6
    assert second["RxBytesPerSecond"] == pytest.approx(8e9 / seconds, rel=0.01)
    assert second["TxBytesPerSecond"] == 0


def test_a_reset_gives_no_rate(port, serve, client):
    port.set_counters(port_rcv_data=2**40)
    serve(Interval="off")
    first = client.read_counters(PORT)
    port.set_counters(port_rcv_data=10)
    second = newer_sample(client, first)
    assert second["RxBytes"] == 40 and "RxBytesPerSecond" not in second


def test_a_wrap_is_an_increase_and_a_drop_is_a_reset(port, serve):
    port.set_hw_counters(out_of_sequence=2**32 - 3)
    port.set_counters(symbol_error=50)
    mirror = serve(Interval="20ms")
    wait_equal(lambda: mirror.model.counters[PORT]["Standard"].get("symbol_error"), 50)
    news = ("counter-errors", "counter-reset")
    port.set_hw_counters(out_of_sequence=4)
    mirror.expect(("counter-errors", {"device": "hca", "port": 1, "increases": {"out_of_sequence": 7}}), among=news)
    port.set_counters(symbol_error=0)
    mirror.expect(("counter-reset", {"counters": ["symbol_error"]}), among=news)


def test_background_samples_are_signalled_only_when_a_value_changed(tree, port, serve, client):
    mirror = serve(Interval="20ms")
    mirror.wait_for(PORT, RxBytesPerSecond=0)
    path = mirror.model.path(PORT)
    mirror.changes.clear()
    times = set()
    wait_until(lambda: times.add(client.get(path, COUNTERS, "SampleTimeUsec")) or len(times) > 3, "more samples")
    port.set_hw_counters(np_cnp_sent=1)
    wait_until(lambda: mirror.changes, "a change")
    assert [set(changed) for _, _, changed in mirror.changes] == [{"Driver", "SampleTimeUsec"}]


def test_reading_counters_signals_nothing(port, serve, client):
    mirror = serve(Interval="1h")
    mirror.wait_for(PORT, RxBytes=0)
    mirror.changes.clear()
    port.set_counters(port_rcv_data=1)
    wait_equal(lambda: client.read_counters(PORT)["RxBytes"], 4)
    mirror.catch_up()
    assert mirror.changes == []
    mirror.wait_until_equal_to_daemon()


@pytest.mark.parametrize("minimum_age, max_age_usec", [("1h", 0), ("1ms", 3600 * 10**6), ("1ms", UNKNOWN_U64)])
def test_a_young_sample_is_served_again(port, serve, client, minimum_age, max_age_usec):
    serve(Interval="off", MinimumAge=minimum_age)
    first = client.read_counters(PORT)
    port.set_counters(port_rcv_data=1)
    assert all(client.read_counters(PORT, max_age_usec) == first for _ in range(20))


def test_no_paths_means_all(tree, port, serve, client):
    tree.add_efa("efa_0")
    mirror = serve()
    assert set(client.start_reading_counters().result()) == set(map(mirror.model.path, [PORT, "efa_0", "efa_0/1"]))


@pytest.mark.parametrize("path", ["", "/Manager", "/device/99", "/device/0/port/9", "/device/x"])
def test_a_path_without_counters_is_refused(port, serve, client, path):
    serve()
    with refused("UnknownObject"):
        client.start_reading_counters(ROOT_PATH + path).result()


def test_describe(tree, serve, client):
    tree.add_infiniband("hca", driver="bnxt_en").port().set_hw_counters(never_seen_before=1)
    serve()
    client.read_counters(PORT)
    counters = client.call(client.port_path(PORT), COUNTERS, "Describe")
    described = {(group, name): facts for group, name, facts in counters}
    expected = {
        ("standard", "port_rcv_data"): {"kind": "counter", "unit": "words", "bits": 64},
        ("standard", "link_downed"): {"kind": "error", "unit": "events", "bits": 8},
        ("driver", "active_qps"): {"kind": "gauge", "unit": "objects"},
        ("driver", "never_seen_before"): {"kind": "counter", "unit": "events"},
    }
    assert subset(described, expected) == expected
    assert len(described) == len(PMA_EXTENDED) + len(HW_COUNTERS["bnxt_en"]) + 1
