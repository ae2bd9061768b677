#include "proxy/event_feed.hpp"
#include "proxy/mirror.hpp"
#include "proxy/program.hpp"
#include "rdmactl/event_text.hpp"
#include "rdmactl/verbs.hpp"
#include "rdmactl/wording.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

namespace rdmad::client {
namespace {

class Monitor {
public:
    Monitor(Bus& bus, EventFormat format, std::optional<uint64_t> after)
        : feed_(bus, after,
                {.event =
                     [format](const Event& event) {
                         print_event(event, format);
                         flush(stdout);
                     },
                 .missed =
                     [](uint64_t count) {
                         fmt::print(stderr, "Missed {}, which rdmad no longer has.\n",
                                    count_text(count, "event"));
                     }}),
          mirror_(bus, {.loaded = [this] { on_loaded(); },
                        .event = [this](const Event& event) { feed_.receive(event); },
                        .lost = [this](const BusError& error) { on_lost(error); }})
    {
    }

private:
    enum class Daemon : uint8_t { not_seen, present, away };

    void on_loaded()
    {
        if (std::exchange(daemon_, Daemon::present) == Daemon::away)
            fmt::print(stderr, "rdmad is back.\n");
        feed_.follow(mirror_.inventory().manager);
    }

    void on_lost(const BusError& error)
    {
        if (daemon_ == Daemon::not_seen)
            throw error;
        if (std::exchange(daemon_, Daemon::away) == Daemon::present)
            fmt::print(stderr, "{}; waiting for it.\n", error.what());
    }

    Daemon daemon_ = Daemon::not_seen;
    EventFeed feed_;
    Mirror mirror_;
};

} // namespace

int monitor(const Invocation& invocation, const MonitorOptions& options)
{
    EventLoop loop;
    Bus bus{invocation.bus};
    bus.attach(loop);
    const EventFormat text = options.timestamps ? EventFormat::timed_text : EventFormat::text;
    Monitor monitor{bus, invocation.json ? EventFormat::json : text, options.after};

    // Otherwise `rdmactl monitor | head -1` would last until the second event.
    std::optional<IoWatch> reader_gone;
    if (struct stat output{}; fstat(STDOUT_FILENO, &output) == 0 && S_ISFIFO(output.st_mode))
        reader_gone.emplace(
            loop, STDOUT_FILENO, [&] { loop.exit(EXIT_SUCCESS); }, EPOLLERR);
    return loop.run();
}

} // namespace rdmad::client
