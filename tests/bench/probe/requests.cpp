#include "requests.hpp"

#include "bus.hpp"
#include "system.hpp"

#include <future>
#include <optional>
#include <stdexcept>
#include <thread>

#include <fmt/core.h>

namespace rdmad::probe {
namespace {

void repeat_timed(const Schedule& schedule, const std::function<void()>& work)
{
    repeat(schedule, [&] { return time_of(work); });
}

void await_signal(Bus& bus)
{
    if (!bus.next_signal(now() + patience))
        throw std::runtime_error("the daemon's name did not change hands");
}

template <typename... Paths>
Message read_counters(Bus& bus, Duration max_age, Paths... paths)
{
    return bus.call(names::manager_path, names::manager_interface, "ReadCounters", "aot",
                    unsigned{sizeof...(paths)}, paths..., static_cast<uint64_t>(max_age.count()));
}

Time first_sample_time(sd_bus_message* samples)
{
    bus_checked(sd_bus_message_enter_container(samples, 'a', nullptr), "samples");
    bus_checked(sd_bus_message_enter_container(samples, 'e', nullptr), "sample");
    bus_checked(sd_bus_message_skip(samples, "o"), "path");
    if (!seek_entry(samples, "SampleTimeUsec"))
        throw std::runtime_error("the sample has no time");
    uint64_t usec = 0;
    bus_checked(sd_bus_message_read(samples, "v", "t", &usec), "SampleTimeUsec");
    return Time(Duration(usec));
}

} // namespace

void time_command(const Schedule& schedule, const Command& command)
{
    repeat_timed(schedule, [&] { Child(command).wait(); });
}

void time_daemon_start(const Schedule& schedule, const Command& command)
{
    Bus bus;
    bus.subscribe(fmt::format("member='NameOwnerChanged',arg0='{}'", names::service));
    repeat(schedule, [&] {
        std::optional<Child> daemon;
        const auto span = time_of([&] {
            daemon.emplace(command);
            await_signal(bus);
        });
        daemon.reset();
        await_signal(bus);
        return span;
    });
}

void time_inventory(const Schedule& schedule)
{
    Bus bus;
    repeat_timed(schedule, [&] {
        bus.call(names::root_path, "org.freedesktop.DBus.ObjectManager", "GetManagedObjects");
    });
}

void time_port_state(const Schedule& schedule, const std::string& port)
{
    Bus bus;
    const auto path = bus.find_port(port);
    repeat_timed(schedule, [&] {
        bus.call(path.c_str(), "org.freedesktop.DBus.Properties", "GetAll", "s", names::port_interface);
    });
}

void time_gid_choice(const Schedule& schedule, const std::string& port)
{
    Bus bus;
    const auto path = bus.find_port(port);
    repeat_timed(schedule, [&] { bus.call(path.c_str(), names::port_interface, "SelectGid", "a{sv}", 0U); });
}

void time_port_counters(const Schedule& schedule, const std::string& port)
{
    Bus bus;
    const auto path = bus.find_port(port);
    repeat(schedule, [&] {
        const auto start = now();
        const auto samples = read_counters(bus, 0s, path.c_str());
        const auto end = now();
        report("age", end - first_sample_time(samples.get()));
        return end - start;
    });
}

void read_counters_each_second(const Schedule& schedule, const std::vector<unsigned>& phases_ms,
                               unsigned max_age_ms)
{
    const auto start = now();
    const auto client = [&](unsigned phase_ms) {
        Bus bus;
        for (unsigned i = 0; i < schedule.rounds; ++i) {
            std::this_thread::sleep_until(start + i * 1s + phase_ms * 1ms);
            report("time", time_of([&] { read_counters(bus, max_age_ms * 1ms); }));
        }
    };
    std::vector<std::future<void>> clients;
    clients.reserve(phases_ms.size());
    for (const auto phase_ms : phases_ms)
        clients.push_back(std::async(std::launch::async, client, phase_ms));
    for (auto& running : clients)
        running.get();
}

} // namespace rdmad::probe
