#include "bus/manager_object.hpp"

#include "bus/counters_object.hpp"
#include "dbus/names.hpp"

#include <fmt/core.h>
#include <systemd/sd-id128.h>

namespace rdmad::bus {
namespace {

constexpr size_t max_objects = 16384;
constexpr uint32_t max_events_per_call = 10000;

std::string new_instance_id()
{
    sd_id128_t id;
    if (const int result = sd_id128_randomize(&id); result < 0)
        throw std::system_error(-result, std::generic_category(), "no randomness");
    std::array<char, SD_ID128_STRING_MAX> text{};
    return sd_id128_to_string(id, text.data());
}

sdbus::ObjectPath subject_of(const Event& event)
{
    if (event.has_object && event.device_index)
        return path_of({*event.device_index, event.port});
    return sdbus::ObjectPath{event.device.empty() ? names::manager_path : "/"};
}

void write_event(sdbus::Message& message, const Event& event)
{
    message << name_of(event.kind) << subject_of(event) << event.sequence << event.realtime_usec;
    DictionaryWriter details{message};
    details.add(event.details());
    details.finish();
}

void write_gid_tables(sdbus::Message& message, const Host& host)
{
    message.openContainer("{oa{sv}}");
    for (const auto& [index, device] : host.devices)
        for (const auto& [number, port] : device.ports) {
            message.openDictEntry("oa{sv}");
            message << path_of({index, number});
            DictionaryWriter table{message};
            table.add("DeviceName", "s", device.info.name);
            table.add("Number", "u", raw(number));
            table.add("Gids", "a(ussusa{sv})", to_gid_rows(port.gids));
            table.add("PreferredGidIndex", "i", port.preferred_gid);
            table.finish();
            message.closeDictEntry();
        }
    message.closeContainer();
}

void write_samples(sdbus::Message& message, const Host& host, const std::vector<Address>& addresses,
                   Time oldest)
{
    message.openContainer("{oa{sv}}");
    for (const Address& address : addresses) {
        // It may have gone meanwhile.
        const CounterSamples* samples = host.find_counters(address);
        if (samples == nullptr)
            continue;
        message.openDictEntry("oa{sv}");
        message << path_of(address);
        write_sample(message, samples->latest, !samples->is_fresh(oldest));
        message.closeDictEntry();
    }
    message.closeContainer();
}

} // namespace

ManagerObject::ManagerObject(Backend& backend, bool serves_kernel, std::function<std::string()> reload)
    : Exported(backend, sdbus::ObjectPath{names::manager_path}), instance_id_(new_instance_id()),
      serves_kernel_(serves_kernel), reload_(std::move(reload))
{
    registerAdaptor();
}

Paths ManagerObject::FindDevices(const std::string& name)
{
    check_length(name);
    return paths_of(host().find_devices(name));
}

Paths ManagerObject::FindPorts(const std::string& name)
{
    check_length(name);
    return paths_of(host().find_ports(name));
}

std::vector<Address> ManagerObject::counters_at(const Paths& objects) const
{
    check_count(objects.size(), max_objects, "objects");
    if (objects.empty())
        return host().all_counters();

    std::set<Address> addresses;
    for (const sdbus::ObjectPath& path : std::set(objects.begin(), objects.end())) {
        check_length(path);
        const auto address = parse_path(path);
        const auto device = address ? host().devices.find(address->device) : host().devices.end();
        if (!address || device == host().devices.end() ||
            (address->port && !device->second.ports.contains(*address->port)))
            throw make_error(errors::unknown_object, fmt::format("No device or port at {}", path.c_str()));
        if (address->port)
            addresses.insert(*address);
        else
            for (const auto& [scope, samples] : device->second.counters)
                addresses.insert({address->device, scope});
    }
    return {addresses.begin(), addresses.end()};
}

void ManagerObject::GetGidTables(sdbus::Result<ByObject>&& /*result*/)
{
    defer()->reply([&](sdbus::Message& message) { write_gid_tables(message, host()); });
}

void ManagerObject::ReadCounters(sdbus::Result<ByObject>&& /*result*/, Paths objects, uint64_t max_age_usec)
{
    const std::vector<Address> addresses = counters_at(objects);
    const Time time = now();
    const Time oldest =
        time - std::max(Duration{std::min(max_age_usec, to_usec(time))}, host().info.minimum_counter_age);
    controller().sample_counters(
        addresses, oldest,
        [call = defer(), &model = host(), addresses = std::make_shared<std::vector<Address>>(addresses),
         oldest] {
            call->reply([&](sdbus::Message& message) { write_samples(message, model, *addresses, oldest); });
        });
}

void ManagerObject::GetHistory(sdbus::Result<EventRows, bool, bool>&& /*result*/, std::string instance,
                               uint64_t after, uint32_t limit)
{
    if (instance != instance_id_ && (!instance.empty() || after != 0))
        throw make_error(names::error_wrong_instance,
                         "The cursor is not of this instance of the daemon; start again from 0");
    const History::Page page = controller().history().after(
        after, limit == 0 ? max_events_per_call : std::min(limit, max_events_per_call));
    defer()->reply([&](sdbus::Message& message) {
        message.openContainer("(sotta{sv})");
        for (const Event* event : page.events) {
            message.openStruct("sotta{sv}");
            write_event(message, *event);
            message.closeStruct();
        }
        message.closeContainer();
        message << page.truncated << page.more;
    });
}

void ManagerObject::Refresh(sdbus::Result<>&& /*result*/)
{
    authorize(actions::refresh, [](Controller& controller, const Call& call) {
        controller.refresh([call] { call->reply(); });
    });
}

void ManagerObject::Reload(sdbus::Result<>&& /*result*/)
{
    authorize(actions::reload, [reload = reload_](Controller&, const Call& call) {
        if (const std::string problem = reload(); !problem.empty())
            call->fail(make_error(names::error_bad_settings, problem));
        else
            call->reply();
    });
}

void ManagerObject::changed_from(const HostInfo& before)
{
    const HostInfo& after = host().info;
    Changes changes;
    changes.compare("KernelEvents", before.kernel_events, after.kernel_events);
    changes.compare("NetnsMode", before.netns_mode, after.netns_mode);
    changes.compare("ExpectedPorts", before.expected_ports, after.expected_ports);
    changes.compare("MinimumCounterAgeUsec", before.minimum_counter_age, after.minimum_counter_age);
    changes.compare("Health", before.health.level, after.health.level);
    changes.compare("HealthReasons", before.health.reasons, after.health.reasons);
    emit(changes);
}

void ManagerObject::emit_event(const Event& event)
{
    auto signal = object().createSignal(compat::InterfaceName{INTERFACE_NAME}, compat::SignalName{"Event"});
    write_event(signal, event);
    object().emitSignal(signal);
}

} // namespace rdmad::bus
