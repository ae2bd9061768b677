#include "tracker/journal.hpp"

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>
#include <sys/stat.h>
#include <sys/uio.h>

#define SD_JOURNAL_SUPPRESS_LOCATION
#include <systemd/sd-journal.h>

namespace rdmad {
namespace {

// Below journald's own limit, which would drop our other messages too.
constexpr unsigned max_per_window = 2000;
constexpr Duration window_length = 10s;

// Explained in systemd/rdmad.catalog.
const char* message_id(EventKind kind)
{
    using enum EventKind;
    switch (kind) {
    case device_added:
    case device_removed:
    case device_renamed: return "af7c17ba6b594737af7919775ab76443";
    case netdev_attached:
    case netdev_detached:
    case netdev_renamed: return "7c3a8b7258714af1bac10db942298851";
    case port_state:
    case port_changed:
    case port_ready: return "7c84c9576c56412ab82daa7bc9a44f03";
    case gid_added:
    case gid_removed:
    case preferred_gid_changed: return "4b249ed19e7d426f80de29955e8233bb";
    case counter_errors:
    case counter_reset: return "a07e41632fbb42d5beefa0e8ebba4c2e";
    case health: return "895f0b53e0eb4caf9b5dac5ffd912151";
    default: return "18cd2e9aa970455dbd2ff5a8009fd446";
    }
}

std::string text_of(const Value& value)
{
    if (const auto* list = std::get_if<std::vector<std::string>>(&value))
        return fmt::format("{}", fmt::join(*list, ","));
    if (const auto* counts = std::get_if<Counts>(&value)) {
        std::vector<std::string> increases;
        for (const auto& [name, count] : *counts)
            increases.push_back(fmt::format("{}+{}", name, count));
        return fmt::format("{}", fmt::join(increases, ","));
    }
    return std::visit([](const auto& each) { return fmt::format("{}", each); }, value);
}

std::string extra(const Event& event, std::string_view key)
{
    const auto found = std::ranges::find(event.extras, key, &Record::value_type::first);
    return found == event.extras.end() ? "" : text_of(found->second);
}

int priority_of(const Event& event)
{
    const std::string level = event.kind == EventKind::health ? extra(event, "new") : "";
    if (level == "critical")
        return LOG_ERR;
    return level == "warning" || extra(event, "lost") == "true" ? LOG_WARNING : LOG_INFO;
}

std::string message_of(const Event& event)
{
    std::string text = event.device;
    if (event.port)
        text += fmt::format("/{}", raw(*event.port));
    text += fmt::format("{}{}", text.empty() ? "" : ": ", name_of(event.kind));
    if (event.netdev)
        text += " netdev=" + event.netdev->name;
    for (const auto& [key, value] : event.extras)
        if (const std::string shown = text_of(value); !shown.empty())
            text += fmt::format(" {}={}", key, shown);
    return event.transient ? text + " (transient)" : text;
}

} // namespace

bool stderr_is_journal()
{
    const char* stream = getenv("JOURNAL_STREAM"); // NOLINT(concurrency-mt-unsafe): nothing sets any
    struct stat status {};
    return stream != nullptr && fstat(STDERR_FILENO, &status) == 0 &&
           stream == fmt::format("{}:{}", status.st_dev, status.st_ino);
}

Journal::Journal(EventLoop& loop) : window_(loop, [this] { end_window(); }) {}

void Journal::end_window()
{
    if (suppressed_ > 0)
        spdlog::warn("{} events were left out of the journal; rdmactl history has them", suppressed_);
    written_ = suppressed_ = 0;
}

void Journal::write(const Event& event)
{
    if (!connected_) {
        if (spdlog::should_log(spdlog::level::debug))
            spdlog::debug("{}", message_of(event));
        return;
    }
    window_.set_by(now() + window_length);
    if (++written_ > max_per_window) {
        ++suppressed_;
        return;
    }

    std::vector<std::string> fields{
        "MESSAGE=" + message_of(event),
        fmt::format("MESSAGE_ID={}", message_id(event.kind)),
        fmt::format("PRIORITY={}", priority_of(event)),
        "SYSLOG_IDENTIFIER=rdmad",
        fmt::format("RDMA_EVENT={}", name_of(event.kind)),
        fmt::format("RDMA_SEQUENCE={}", event.sequence),
    };
    for (const auto& [key, value] : event.details()) {
        std::string name{key};
        std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::toupper(c); });
        fields.push_back(fmt::format("RDMA_{}={}", name, text_of(value)));
    }
    // So that the history under the old name shows where it continues.
    if (event.kind == EventKind::device_renamed)
        fields.push_back("RDMA_DEVICE=" + extra(event, "old"));

    std::vector<iovec> vectors;
    vectors.reserve(fields.size());
    for (std::string& field : fields)
        vectors.push_back({field.data(), field.size()});
    sd_journal_sendv(vectors.data(), static_cast<int>(vectors.size()));
}

} // namespace rdmad
