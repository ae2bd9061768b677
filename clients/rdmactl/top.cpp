#include "proxy/calls.hpp"
#include "proxy/event_feed.hpp"
#include "proxy/mirror.hpp"
#include "proxy/program.hpp"
#include "rdmactl/json.hpp"
#include "rdmactl/top_screen.hpp"

#include <csignal>

#include <poll.h>

namespace rdmad::client {
namespace {

constexpr uint64_t earlier_events_shown = 20;
// A storm of events makes one frame, not one each.
constexpr Duration redraw_delay = 50ms;

// Keeps a TopModel current, without ever blocking.
class TopFeed {
public:
    struct Listener {
        std::function<void()> sampled;
        std::function<void()> changed = [] {};
    };

    TopFeed(EventLoop& loop, Bus& bus, Repetition repetition, Listener listener)
        : loop_(loop), bus_(bus), repetition_(repetition), listener_(std::move(listener)),
          timer_(loop, [this] { read(); }),
          mirror_(bus, {.loaded = [this] { on_loaded(); },
                        .changed = listener_.changed,
                        .event = [this](const Event& event) { events_->receive(event); },
                        .lost = [this](const BusError& error) { on_trouble(error); }})
    {
    }

    const TopModel& model() const { return model_; }
    const Inventory& inventory() const { return mirror_.inventory(); }
    const std::string& trouble() const { return trouble_; }

private:
    void on_loaded()
    {
        const Manager& manager = inventory().manager;
        if (!events_)
            events_.emplace(bus_,
                            manager.last_sequence - std::min(manager.last_sequence, earlier_events_shown),
                            EventFeed::Listener{.event = [this](const Event& event) {
                                model_.add_event(event);
                                listener_.changed();
                            }});
        events_->follow(manager);
        timer_.set_by(now());
    }

    void on_trouble(const BusError& error)
    {
        if (!events_)
            throw error;
        trouble_ = error.what();
        listener_.changed();
    }

    void read()
    {
        // Asking would make the bus start a daemon that someone has just stopped.
        if (!mirror_.is_loaded())
            return;
        timer_.set(now() + repetition_.interval);
        if (!reading_)
            reading_ = bus_.call_async(calls::read_counters(bus_, {}, repetition_.max_age()),
                                       [this](Message& reply) { on_samples(reply); });
    }

    void on_samples(Message& reply)
    {
        reading_.reset();
        if (reply.is_error()) {
            on_trouble(reply.error());
            return;
        }
        trouble_.clear();
        undescribed_ = model_.add(parse<Samples>(reply), inventory());
        if (!describing_)
            describe_next();
        listener_.sampled();
        if (++samples_taken_ == repetition_.count)
            loop_.exit(EXIT_SUCCESS);
    }

    // One at a time, since the bus limits the calls that may be outstanding.
    void describe_next()
    {
        describing_.reset();
        if (undescribed_.empty())
            return;
        const ObjectPath port = undescribed_.back();
        undescribed_.pop_back();
        describing_ = bus_.call_async(calls::describe_counters(bus_, port), [this, port](Message& reply) {
            if (!reply.is_error())
                model_.set_catalog(port, CounterCatalog{parse<std::vector<CounterFacts>>(reply)});
            describe_next();
        });
    }

    EventLoop& loop_;
    Bus& bus_;
    Repetition repetition_;
    Listener listener_;
    TopModel model_;
    std::string trouble_;
    Timer timer_;
    std::optional<EventFeed> events_;
    Mirror mirror_;
    Slot reading_, describing_;
    Paths undescribed_;
    unsigned samples_taken_ = 0;
};

void print_json(const std::vector<TopRow>& rows)
{
    Json ports = Json::array();
    for (const TopRow& row : rows) {
        const Sample& sample = row.activity->sample;
        ports.push(Json::about(row.view)
                       .set("state", row.view.port->state)
                       .set("health", row.view.port->health)
                       .set("tx_bytes_per_second", sample.tx_byte_rate)
                       .set("rx_bytes_per_second", sample.rx_byte_rate)
                       .set("tx_packets_per_second", sample.tx_packet_rate)
                       .set("rx_packets_per_second", sample.rx_packet_rate)
                       .set("utilisation", row.utilisation())
                       .set("errors", row.activity->errors)
                       .set("stale", sample.stale));
    }
    ports.print_line();
    flush(stdout);
}

class InteractiveTop {
public:
    InteractiveTop(EventLoop& loop, Bus& bus, const TopOptions& options)
        : loop_(loop), resize_(loop, SIGWINCH, [this] { on_resize(); }),
          interrupt_(loop, SIGINT, [&loop] { loop.exit(EXIT_SUCCESS); }),
          terminate_(loop, SIGTERM, [&loop] { loop.exit(EXIT_SUCCESS); }), screen_(options.order),
          keys_(loop, STDIN_FILENO, [this] { on_keys(); }), redraw_(loop, [this] { draw(); }),
          feed_(loop, bus, options.repetition,
                {.sampled = [this] { draw(); }, .changed = [this] { redraw_.set_by(now() + redraw_delay); }})
    {
    }

private:
    void draw() { screen_.draw(feed_.model(), feed_.inventory(), feed_.trouble()); }

    void on_resize()
    {
        screen_.follow_resize();
        draw();
    }

    void on_keys()
    {
        // A terminal that has hung up stays readable for ever.
        pollfd input{.fd = STDIN_FILENO};
        if (poll(&input, 1, 0) > 0 || !screen_.read_keys())
            loop_.exit(EXIT_SUCCESS);
        else
            draw();
    }

    EventLoop& loop_;
    SignalWatch resize_, interrupt_, terminate_;
    TopScreen screen_;
    IoWatch keys_;
    Timer redraw_;
    TopFeed feed_;
};

} // namespace

int top(const Invocation& invocation, const TopOptions& options)
{
    EventLoop loop;
    Bus bus{invocation.bus};
    bus.attach(loop);
    if (invocation.json) {
        TopFeed feed{loop, bus, options.repetition, {.sampled = [&] {
                         print_json(feed.model().rows(feed.inventory(), options.order));
                     }}};
        return loop.run();
    }
    if (isatty(STDIN_FILENO) == 0 || isatty(STDOUT_FILENO) == 0)
        throw UsageError{"top needs a terminal; use --json or `counters --watch` without one"};
    InteractiveTop interactive{loop, bus, options};
    return loop.run();
}

} // namespace rdmad::client
