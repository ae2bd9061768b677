#include "rdmactl/counter_reader.hpp"

#include "dbus/names.hpp"
#include "proxy/decode.hpp"
#include "rdmactl/selection.hpp"

#include <algorithm>
#include <thread>

namespace rdmad::client {

std::string CounterOwner::name() const
{
    return port != nullptr ? port_name(device->name, port->number) : device->name;
}

CounterReader::CounterReader(Bus& bus, std::vector<std::string> names) : bus_(bus), names_(std::move(names))
{
    select_again();
}

void CounterReader::select_again()
{
    inventory_ = select(bus_, names_).inventory;
    request_.clear();
    if (names_.empty())
        return;
    // A device's own counters come only with the device's name, and bring all of its ports along.
    for (const DeviceView& device : inventory_.sorted_devices()) {
        if (device.ports.empty() || std::ranges::count(names_, device.device->name) > 0)
            request_.push_back(*device.path);
        else
            for (const PortView& port : device.ports)
                request_.push_back(*port.path);
    }
}

Samples CounterReader::read(Duration max_age)
{
    Message reply = bus_.call(calls::read_counters(bus_, request_, max_age));
    if (reply.is_unknown_object()) {
        select_again();
        reply = bus_.call(calls::read_counters(bus_, request_, max_age));
    }
    auto samples = parse<Samples>(reply);
    const auto is_new = [this](const auto& sample) {
        return !inventory_.devices.contains(device_of(sample.first));
    };
    if (std::ranges::any_of(samples, is_new))
        select_again();
    return samples;
}

Samples CounterReader::read_after(Time moment)
{
    const auto is_early = [&](const auto& entry) {
        const Sample& sample = entry.second;
        return !sample.stale && sample.time_usec && *sample.time_usec < to_usec(moment);
    };
    Samples samples = read(0us);
    if (std::ranges::none_of(samples, is_early))
        return samples;

    // Once the floor has passed since that moment, no earlier sample can be served.
    const Duration floor{ask<Manager>(bus_, calls::get_manager(bus_)).minimum_counter_age_usec};
    std::this_thread::sleep_until(moment + floor);
    samples = read(0us);
    // Unless a read that began before it was still under way.
    return std::ranges::none_of(samples, is_early) ? samples : read(0us);
}

void CounterReader::follow_renames()
{
    std::vector<Message> requests;
    for (const auto& [path, device] : inventory_.devices)
        requests.push_back(calls::get_all(bus_, path, names::device_interface));
    auto device = inventory_.devices.begin();
    for (Message& reply : bus_.call_all(requests)) {
        Device& record = (device++)->second;
        const std::string old_name = record.name;
        if (!reply.is_error())
            decode(reply, record);
        std::ranges::replace(names_, old_name, record.name);
    }
}

std::vector<CounterOwner> CounterReader::owners(const Samples& samples) const
{
    std::vector<CounterOwner> found;
    for (const DeviceView& device : inventory_.sorted_devices()) {
        if (samples.contains(*device.path))
            found.push_back({device.path, device.device, nullptr});
        for (const PortView& port : device.ports)
            if (samples.contains(*port.path))
                found.push_back({port.path, port.device, port.port});
    }
    return found;
}

void CounterReader::describe(const std::vector<CounterOwner>& wanted)
{
    std::vector<CounterOwner> missing;
    std::ranges::copy_if(wanted, std::back_inserter(missing),
                         [this](const CounterOwner& owner) { return !catalogs_.contains(*owner.path); });
    const Failures failures = ask_each<std::vector<CounterFacts>>(
        bus_, missing, calls::describe_counters,
        [this](const CounterOwner& owner, const auto& facts) { catalogs_.emplace(*owner.path, facts); });
    failures.throw_if_any();
}

} // namespace rdmad::client
