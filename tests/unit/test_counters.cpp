#include "catch.hpp"
#include "examples.hpp"

using namespace rdmad;
using namespace rdmad::examples;

namespace {

constexpr CounterSet standard = CounterSet::standard;
constexpr CounterSet driver = CounterSet::driver;

const TrafficSample& rx_bytes(const CounterSample& sample)
{
    return sample.traffic.at(raw(Traffic::rx_bytes));
}

std::optional<uint64_t> rx_bytes_of(CounterSet set, const Counts& values)
{
    return rx_bytes(CounterMeter{}.add(reading(1, set, values))).total;
}

std::optional<double> rx_rate(CounterMeter& meter, CounterReading first, CounterReading second)
{
    const CounterSample before = meter.add(std::move(first));
    CounterSample after = meter.add(std::move(second));
    after.set_rates_since(before);
    return rx_bytes(after).per_second;
}

} // namespace

TEST_CASE("bytes mean the same for every vendor")
{
    CHECK(rx_bytes_of(standard, {{"port_rcv_data", 1000}}) == 4000U);
    CHECK(rx_bytes_of(CounterSet::legacy, {{"port_rcv_data_64", 1000}}) == 4000U);
    CHECK(rx_bytes_of(driver, {{"rx_bytes", 1000}, {"recv_bytes", 7}}) == 1000U);
    CHECK(rx_bytes_of(driver, {{"rx_bytes_cnt", 1000}}) == 1000U);
    CHECK(rx_bytes_of(driver, {{"ip4InOctets", 600}, {"ip6InOctets", 400}}) == 1000U);
    CHECK(rx_bytes_of(driver, {{"RxWords", 250}, {"RxWordsVL0", 250}}) == 1000U);
    CHECK_FALSE(rx_bytes_of(driver, {{"rcvd_pkts", 1000}}));
}

TEST_CASE("kinds and widths")
{
    const auto facts = [](const char* name, const char* owner = "") {
        const CounterInfo info = describe_counter({driver, name}, owner);
        return fmt::format("{} {}", name_of(info.kind), info.bits);
    };
    CHECK(facts("vport_out_of_buffer") == "error 32");
    CHECK(facts("duplicate_request", "mlx5_core") == "error 32");
    CHECK(facts("duplicate_request", "rxe") == "error 64");
    CHECK(facts("np_cnp_sent") == "counter 64");
    CHECK(facts("ack_deferred", "rxe") == "counter 64");
    CHECK(facts("active_qps") == "gauge 0");
    CHECK(facts("RcResend,32") == "error 32");
    CHECK(facts("something_new") == "counter 0");
}

TEST_CASE("saturation")
{
    const CounterSample narrow = CounterMeter{}.add(reading(1, standard,
                                                            {{"link_downed", 255},
                                                             {"excessive_buffer_overrun_errors", 15},
                                                             {"symbol_error", 255},
                                                             {"port_rcv_data", UINT32_MAX}}));
    CHECK(narrow.saturated ==
          std::vector<std::string>{"excessive_buffer_overrun_errors", "link_downed", "port_rcv_data"});
    CHECK(narrow.saturated_errors.size() == 2);
    CHECK_FALSE(rx_bytes(narrow).total);
    CHECK(rx_bytes_of(standard, {{"port_rcv_data", UINT32_MAX}, {"unicast_xmit_packets", 0}}) ==
          4ULL * UINT32_MAX);
}

TEST_CASE("rates divide by measured time, and there is none across a reset")
{
    CounterMeter meter;
    CHECK(rx_rate(meter, reading(1, standard, {{"port_rcv_data", 0}}),
                  reading(3.5, standard, {{"port_rcv_data", 1000}})) == 1600.0);
    CHECK_FALSE(rx_rate(meter, reading(4, standard, {{"port_rcv_data", 2000}}),
                        reading(5, standard, {{"port_rcv_data", 10}})));
    CHECK(meter.take_news().resets == std::set<std::string>{"port_rcv_data"});
}

TEST_CASE("a 32-bit wrap is told from a reset")
{
    const auto news = [](uint64_t first, uint64_t second) {
        CounterMeter meter;
        meter.add(reading(1, driver, {{"out_of_buffer", first}}));
        meter.add(reading(2, driver, {{"out_of_buffer", second}}));
        return meter.take_news();
    };
    CHECK(news(UINT32_MAX - 4, 5).error_increases == Counts{{"out_of_buffer", 10}});
    CHECK(news(UINT32_MAX - 4, 5).resets.empty());
    CHECK(news(3000000000, 5).error_increases == Counts{{"out_of_buffer", 5}});
    CHECK(news(3000000000, 5).resets.size() == 1);
}

TEST_CASE("a PMA that reads as zero for a while causes no burst of traffic or errors")
{
    CounterMeter meter;
    meter.add(reading(1, standard,
                      {{"port_xmit_data", 1000000}, {"port_rcv_data", 1000000}, {"symbol_error", 500}}));
    CHECK_FALSE(rx_rate(
        meter, reading(2, standard, {{"port_xmit_data", 0}, {"port_rcv_data", 0}, {"symbol_error", 0}}),
        reading(3, standard,
                {{"port_xmit_data", 1000100}, {"port_rcv_data", 1000100}, {"symbol_error", 501}})));
    CHECK(meter.take_news().error_increases == Counts{{"symbol_error", 1}});
}
