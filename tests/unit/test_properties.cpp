// RapidCheck prints its seed; RC_PARAMS="seed=N max_success=M" repeats or lengthens a run.

#include "catch.hpp"
#include "examples.hpp"
#include "model/diff.hpp"
#include "model/gid_choice.hpp"
#include "model/transitions.hpp"

#include <rapidcheck.h>

using namespace rdmad;
using namespace rdmad::examples;

namespace {

template <typename T>
T any_of(std::vector<T> values)
{
    return values.at(*rc::gen::resize(rc::kNominalSize, rc::gen::inRange<size_t>(0, values.size())));
}

bool coin()
{
    return any_of<int>({0, 1}) == 1;
}

Port any_port()
{
    Port port = roce_port();
    port.status.state = any_of<PortState>({PortState::down, PortState::init, PortState::active});
    port.stack.netdev =
        any_of<std::optional<Netdev>>({std::nullopt, eth0, bond0, Netdev{eth0.index, "lan0"}});
    for (uint32_t slot = 0; slot < 8; ++slot) {
        if (coin())
            continue;
        port.gids.push_back(gid(slot, any_of<std::string>({"fe80::1", "10.0.0.1", "10.1.0.1", "fd00::1"}),
                                any_of<GidType>({GidType::roce_v1, GidType::roce_v2, GidType::unknown}),
                                any_of<Netdev>({eth0, vxlan0})));
        port.gids.back().foreign = any_of<int>({0, 1, 2, 3}) == 0;
    }
    return port;
}

// What a client knows of a port from events alone.
struct Follower {
    explicit Follower(const Port& port) : state(name_of(port.status.state)), netdev(port.stack.netdev)
    {
        for (const GidEntry& entry : port.gids)
            gids[entry.index] = entry.gid.text() + name_of(entry.type) + entry.netdev.value().name;
    }

    void hear(const Event& event)
    {
        if (event.kind == EventKind::port_state)
            RC_ASSERT(std::exchange(state, extra<std::string>(event, "new")) ==
                      extra<std::string>(event, "old"));
        else if (event.kind == EventKind::netdev_attached || event.kind == EventKind::netdev_renamed)
            netdev = event.netdev;
        else if (event.kind == EventKind::netdev_detached)
            netdev.reset();
        else if (event.kind == EventKind::gid_removed)
            RC_ASSERT(gids.erase(extra<uint32_t>(event, "gid_index")) == 1U);
        else if (event.kind == EventKind::gid_added)
            RC_ASSERT(gids.emplace(extra<uint32_t>(event, "gid_index"),
                                   extra<std::string>(event, "gid") + extra<std::string>(event, "gid_type") +
                                       event.netdev.value().name)
                          .second);
    }

    bool operator==(const Follower&) const = default;

    std::string state;
    std::optional<Netdev> netdev;
    std::map<uint32_t, std::string> gids;
};

} // namespace

TEST_CASE("the events of a diff lead from one state to the other")
{
    CHECK(rc::check([] {
        const Port before = any_port();
        const Port after = any_port();
        Follower follower{before};
        for (const Event& event : diff({}, before, after, any_of<uint32_t>({0, 1, 2})))
            follower.hear(event);
        RC_ASSERT(follower == Follower{after});
        RC_ASSERT(diff({}, after, after).empty());
    }));
}

TEST_CASE("each link down is counted once, however reads and announcements interleave")
{
    CHECK(rc::check([](const std::vector<uint8_t>& steps) {
        const Time time{1h};
        bool active = true;
        bool told = true;
        uint64_t downs = 0;
        uint64_t counted = 0;
        Transitions covered;
        Transitions uncovered;
        const auto start_read = [&] { covered.append(std::exchange(uncovered, {})); };
        const auto finish_read = [&] {
            counted += covered.settle(told, active, time) + (told && !active ? 1 : 0);
            told = active;
        };

        bool reading = false;
        for (const uint8_t step : steps) {
            if (step % 3 != 0) {
                downs += active ? 1 : 0;
                uncovered.announce(active = !active, time);
            } else if ((reading = !reading)) {
                start_read();
            } else {
                finish_read();
            }
        }
        start_read();
        finish_read();
        RC_ASSERT(counted == downs);
    }));
}

TEST_CASE("no rate is negative or absurd, whatever a counter does")
{
    CHECK(rc::check([](const std::vector<uint64_t>& values) {
        const auto [set, name] = any_of<CounterName>({{CounterSet::standard, "port_rcv_data"},
                                                      {CounterSet::driver, "rx_bytes"},
                                                      {CounterSet::driver, "RxWords,32"}});
        CounterMeter meter;
        CounterSample before;
        double seconds = 0;
        for (const uint64_t value : values) {
            CounterSample sample = meter.add(reading(++seconds, set, {{name, value}}));
            sample.set_rates_since(before);
            const double rate = sample.traffic.at(raw(Traffic::rx_bytes)).per_second.value_or(0);
            RC_ASSERT(rate >= 0 && rate < 1e13);
            before = sample;
        }
    }));
}

TEST_CASE("the increases of a wrapping counter add up")
{
    CHECK(rc::check([](uint32_t below_top, const std::vector<uint16_t>& increases) {
        uint32_t value = UINT32_MAX - below_top % 100000;
        CounterMeter meter;
        double seconds = 1;
        uint64_t total = 0;
        meter.add(reading(seconds, CounterSet::driver, {{"out_of_buffer", value}}));
        for (const uint16_t increase : increases) {
            total += increase;
            meter.add(reading(++seconds, CounterSet::driver, {{"out_of_buffer", value += increase}}));
        }
        CounterNews news = meter.take_news();
        RC_ASSERT(news.error_increases["out_of_buffer"] == total);
        RC_ASSERT(news.resets.empty());
    }));
}

TEST_CASE("the chosen GID is local, routable RoCE v2 if there is one, and stays when others go")
{
    CHECK(rc::check([] {
        Port port = any_port();
        const auto is_good = [](const GidEntry& entry) {
            return !entry.foreign && entry.type == GidType::roce_v2 && !entry.gid.is_link_local();
        };
        const GidEntry* best = best_gid(port);
        RC_ASSERT((best == nullptr) == std::ranges::all_of(port.gids, &GidEntry::foreign));
        if (best == nullptr)
            return;
        const GidEntry chosen = *best;
        RC_ASSERT(!chosen.foreign);
        RC_ASSERT(is_good(chosen) == std::ranges::any_of(port.gids, is_good));
        std::erase_if(port.gids, [&](const GidEntry& entry) { return entry != chosen && coin(); });
        RC_ASSERT(best_gid(port)->index == chosen.index);
    }));
}
