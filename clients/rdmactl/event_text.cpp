#include "rdmactl/event_text.hpp"

#include "rdmactl/json.hpp"
#include "rdmactl/wording.hpp"

#include <algorithm>
#include <array>

#include <fmt/chrono.h>

namespace rdmad::client {
namespace {

using Names = std::pair<std::string_view, std::string_view>;

constexpr auto kernel_tags = std::to_array<Names>({{"device-added", "REGISTER"},
                                                   {"device-removed", "UNREGISTER"},
                                                   {"device-renamed", "RENAME"},
                                                   {"netdev-attached", "NETDEV_ATTACH"},
                                                   {"netdev-detached", "NETDEV_DETACH"},
                                                   {"netdev-renamed", "NETDEV_RENAME"}});

std::string tag_of(const Event& event)
{
    if (const auto* known = std::ranges::find(kernel_tags, event.kind, &Names::first);
        known != kernel_tags.end())
        return std::string{known->second};
    if (const auto number = event.number("number"); number && event.kind == "unknown")
        return fmt::format("UNKNOWN {:#04x}", *number);
    std::string tag = event.kind;
    for (char& c : tag)
        c = c == '-' ? '_' : static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
    return tag;
}

struct DetailText {
    std::string operator()(const std::string& text) const
    {
        return text.find(' ') == std::string::npos ? text : '"' + text + '"';
    }
    std::string operator()(bool value) const { return yes_no(value); }
    std::string operator()(uint64_t value) const { return std::to_string(value); }
    std::string operator()(const std::vector<std::string>& names) const { return join(names, ","); }
    std::string operator()(const CounterValues& values) const
    {
        std::vector<std::string> pairs;
        for (const auto& [name, value] : values)
            pairs.push_back(fmt::format("{}={}", name, value));
        return join(pairs, ",");
    }
    template <typename T>
    std::string operator()(const std::optional<T>& value) const
    {
        return number_text(value);
    }
};

// Whether the tag or the subject says it already.
bool is_implied(const Event& event, std::string_view key)
{
    constexpr auto subject = std::to_array<std::string_view>(
        {"device_index", "device", "pci_address", "port", "netdev_index", "netdev"});
    return std::ranges::count(subject, key) > 0 || (key == "new" && event.kind.ends_with("-renamed")) ||
           (key == "number" && event.kind == "unknown");
}

Json event_json(const Event& event)
{
    Json json = Json::object()
                    .set("kind", event.kind)
                    .set("sequence", event.sequence)
                    .set("realtime_usec", event.realtime_usec)
                    .set("path", event.path);
    for (const auto& [key, value] : event.details)
        json.set(key, std::visit([](const auto& held) { return Json(held); }, value));
    return json;
}

} // namespace

std::string event_text(const Event& event)
{
    std::vector<std::string> words;
    const auto add_subject = [&](const char* label, std::optional<uint32_t> index, const std::string& name) {
        if (index || !name.empty())
            words.push_back(fmt::format("{} {}", label, or_dash(number_text(index))));
        if (!name.empty())
            words.push_back(name);
    };
    add_subject("dev", event.number("device_index"), event.text("device"));
    add_subject("port", event.number("port"), "");
    add_subject("netdev", event.number("netdev_index"), event.text("netdev"));
    for (const auto& [key, value] : event.details)
        if (!is_implied(event, key))
            words.push_back(fmt::format("{} {}", key, or_dash(std::visit(DetailText{}, value))));
    return fmt::format("[{}]\t{}", tag_of(event), join(words, " "));
}

std::string event_time(const Event& event)
{
    constexpr uint64_t usec_per_second = 1'000'000;
    return fmt::format("{:%FT%T}.{:06}",
                       fmt::localtime(static_cast<time_t>(event.realtime_usec / usec_per_second)),
                       event.realtime_usec % usec_per_second);
}

void print_event(const Event& event, EventFormat format)
{
    if (format == EventFormat::json)
        event_json(event).print_line();
    else if (format == EventFormat::timed_text)
        fmt::print("[{}] {}\n", event_time(event), event_text(event));
    else
        fmt::print("{}\n", event_text(event));
}

} // namespace rdmad::client
