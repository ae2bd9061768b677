#include "base/text.hpp"
#include "base/units.hpp"
#include "proxy/program.hpp"
#include "rdmactl/event_text.hpp"
#include "rdmactl/selection.hpp"
#include "rdmactl/verbs.hpp"

#include <algorithm>
#include <ctime>
#include <set>

#include <fmt/core.h>

namespace rdmad::client {
namespace {

// A device, or one of its ports. Indexes outlast renames.
using Subject = std::pair<uint32_t, std::optional<uint32_t>>;
using Subjects = std::set<Subject>;

uint64_t parse_since(const std::string& text)
{
    if (text.empty())
        return 0;
    if (const auto ago = parse_duration(text))
        return to_usec(std::chrono::system_clock::now() - *ago);
    for (const char* format : {"%F %T", "%FT%T", "%F %R", "%FT%R", "%F"}) {
        std::tm local{.tm_isdst = -1};
        if (const char* end = strptime(text.c_str(), format, &local); end != nullptr && *end == '\0')
            return static_cast<uint64_t>(std::max<time_t>(std::mktime(&local), 0)) * 1'000'000;
    }
    throw UsageError{fmt::format("--since: '{}' is neither a duration (10min) nor a time (2025-03-01 12:00)",
                                 printable(text))};
}

HistoryPage fetch_history(Bus& bus)
{
    auto history = ask<HistoryPage>(bus, calls::get_history(bus, "", 0));
    const std::string instance = history.more ? ask<Manager>(bus, calls::get_manager(bus)).instance_id : "";
    while (history.more) {
        auto page = ask<HistoryPage>(bus, calls::get_history(bus, instance, history.events.back().sequence));
        std::ranges::move(page.events, std::back_inserter(history.events));
        history.more = page.more;
    }
    return history;
}

// What `name` meant at the time of the event, which may be a former name or a thing that is gone.
std::optional<Subject> subject_named(const std::string& name, const Event& event)
{
    const auto index = event.number("device_index");
    if (!index || name.empty())
        return std::nullopt;
    const auto former = [&](std::string_view kind) { return event.kind == kind ? event.text("old") : ""; };

    if (name == event.text("netdev") || name == former("netdev-renamed"))
        return Subject{*index, event.number("port")};
    for (const std::string& device :
         {event.text("device"), former("device-renamed"), event.text("pci_address")}) {
        if (name == device)
            return Subject{*index, std::nullopt};
        if (name.starts_with(device + '/') || name.starts_with(device + ':'))
            if (const auto port = parse_number<uint32_t>(name.substr(device.size() + 1)))
                return Subject{*index, port};
    }
    return std::nullopt;
}

Subjects subjects_of(Bus& bus, const std::string& name, const std::vector<Event>& events)
{
    Subjects subjects;
    for (const Event& event : events)
        if (const auto subject = subject_named(name, event))
            subjects.insert(*subject);
    if (subjects.empty() || !ask<Paths>(bus, calls::find_ports(bus, name)).empty()) {
        const Inventory present = select(bus, {name}).inventory;
        for (const PortView& port : present.sorted_ports())
            subjects.emplace(port.device->index, port.port->number);
    }
    return subjects;
}

// An event of a whole device concerns each of its ports.
bool concerns(const Event& event, const Subject& subject)
{
    const auto port = event.number("port");
    return event.number("device_index") == subject.first &&
           (!port || !subject.second || port == subject.second);
}

} // namespace

int history(const Invocation& invocation, const HistoryOptions& options)
{
    const uint64_t since_usec = parse_since(options.since);
    Bus bus{invocation.bus};
    const HistoryPage all = fetch_history(bus);

    Subjects subjects;
    for (const std::string& name : invocation.names)
        subjects.merge(subjects_of(bus, name, all.events));

    if (all.truncated && !all.events.empty() && all.events.front().realtime_usec > since_usec)
        fmt::print(stderr, "Events before {} are only in the journal.\n", event_time(all.events.front()));
    for (const Event& event : all.events) {
        const bool wanted =
            invocation.names.empty() ||
            std::ranges::any_of(subjects, [&](const Subject& subject) { return concerns(event, subject); });
        if (wanted && event.realtime_usec >= since_usec)
            print_event(event, invocation.json ? EventFormat::json : EventFormat::timed_text);
    }
    return EXIT_SUCCESS;
}

} // namespace rdmad::client
