#include "base/units.hpp"
#include "proxy/calls.hpp"
#include "proxy/mirror.hpp"
#include "rdmactl/json.hpp"
#include "rdmactl/verbs.hpp"
#include "rdmactl/wording.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace rdmad::client {
namespace {

// However short the time-out, the daemon gets this long for its first answer.
constexpr Duration first_answer_timeout = 2s;
constexpr size_t max_obstacles_named = 8;

bool is_usable(const Gid& gid, std::string_view family)
{
    if (gid.foreign || gid.gid.starts_with("fe80:"))
        return false;
    return family == (ipv4_of(gid).empty() ? "ipv6" : "ipv4");
}

// Empty for a port that will do.
std::string obstacle_of(const PortView& view, const std::string& family)
{
    const Port& port = *view.port;
    if (!port.is_active()) {
        const Finding why = explain_inactive(port);
        return fmt::format("{} is {}, likely because {}", view.name(), or_dash(why.seen), why.cause);
    }
    if (!family.empty() &&
        std::ranges::none_of(port.gids, [&](const Gid& gid) { return is_usable(gid, family); }))
        return fmt::format("{} has no {} GID", view.name(), family);
    return port.ready ? "" : fmt::format("{} has no usable GID", view.name());
}

class Waiter {
public:
    Waiter(EventLoop& loop, Bus& bus, const Invocation& invocation, const WaitOptions& options)
        : loop_(loop), bus_(bus), invocation_(invocation), options_(options),
          deadline_(options.timeout ? now() + *options.timeout : never), timer_(loop, [this] { give_up(); }),
          mirror_(bus, {.changed = [this] { on_change(); },
                        .lost = [this](const BusError& error) { on_lost(error); }})
    {
        timer_.set(std::max(deadline_, now() + first_answer_timeout));
    }

private:
    void on_lost(const BusError& error)
    {
        lookup_.reset();
        keep_waiting({error.what()});
    }

    // Only the daemon knows what a name means, so each change starts a round of look-ups.
    void on_change()
    {
        changed_during_round_ = lookup_ != nullptr;
        if (changed_during_round_)
            return;
        names_ = invocation_.names;
        if (const auto& expected = mirror_.inventory().manager.expected_ports; options_.expected)
            names_.insert(names_.end(), expected.begin(), expected.end());
        matches_.clear();
        look_up_next();
    }

    void look_up_next()
    {
        if (matches_.size() == names_.size()) {
            if (!judge() && changed_during_round_)
                on_change();
            return;
        }
        lookup_ = bus_.call_async(calls::find_ports(bus_, names_[matches_.size()]), [this](Message& reply) {
            if (reply.is_from_bus()) {
                on_lost(reply.error());
                return;
            }
            lookup_.reset();
            matches_.push_back(parse<Paths>(reply));
            look_up_next();
        });
    }

    bool is_wanted(const PortView& port) const
    {
        return names_.empty() || std::ranges::any_of(matches_, [&](const Paths& paths) {
                   return std::ranges::count(paths, *port.path) > 0;
               });
    }

    bool judge()
    {
        const Inventory& inventory = mirror_.inventory();
        std::vector<std::string> obstacles;
        for (size_t i = 0; i < names_.size(); ++i)
            if (std::ranges::none_of(matches_[i],
                                     [&](const ObjectPath& path) { return inventory.ports.contains(path); }))
                obstacles.push_back(names_[i] + " does not exist");

        std::vector<PortView> ready;
        for (const PortView& port : inventory.sorted_ports()) {
            if (!is_wanted(port))
                continue;
            if (std::string obstacle = obstacle_of(port, options_.family); obstacle.empty())
                ready.push_back(port);
            else
                obstacles.push_back(std::move(obstacle));
        }

        const bool by_count = options_.count > 0 || names_.empty();
        const size_t needed = std::max(options_.count, 1U);
        if (by_count ? ready.size() >= needed : obstacles.empty()) {
            succeed(ready);
            return true;
        }
        if (by_count)
            obstacles.insert(obstacles.begin(),
                             fmt::format("{} of {} ready", ready.size(), count_text(needed, "port")));
        keep_waiting(std::move(obstacles));
        return false;
    }

    void succeed(const std::vector<PortView>& ready)
    {
        if (invocation_.json) {
            Json ports = Json::array();
            for (const PortView& port : ready)
                ports.push(Json::about(port).set("preferred_gid_index", port.port->preferred_gid_index));
            Json::object().set("ready", true).set("ports", std::move(ports)).print();
        }
        loop_.exit(EXIT_SUCCESS);
    }

    void keep_waiting(std::vector<std::string> obstacles)
    {
        obstacles_ = std::move(obstacles);
        timer_.set(deadline_);
    }

    [[noreturn]] void give_up()
    {
        if (invocation_.json)
            Json::object().set("ready", false).set("missing", obstacles_).print();
        if (const size_t all = obstacles_.size(); all > max_obstacles_named) {
            obstacles_.resize(max_obstacles_named);
            obstacles_.push_back(fmt::format("and {} more", all - max_obstacles_named));
        }
        throw std::runtime_error{fmt::format("timed out after {}: {}",
                                             format_duration(options_.timeout.value_or(0s)),
                                             join(obstacles_, "; "))};
    }

    EventLoop& loop_;
    Bus& bus_;
    const Invocation& invocation_;
    const WaitOptions& options_;
    Time deadline_;
    Timer timer_;
    Mirror mirror_;
    std::vector<std::string> names_;
    std::vector<Paths> matches_;
    Slot lookup_;
    bool changed_during_round_ = false;
    std::vector<std::string> obstacles_{"rdmad does not answer"};
};

} // namespace

int wait(const Invocation& invocation, const WaitOptions& options)
{
    EventLoop loop;
    Bus bus{invocation.bus};
    // A daemon that is slow to start still answers in the end.
    bus.set_call_timeout(Duration::max());
    bus.attach(loop);
    Waiter waiter{loop, bus, invocation, options};
    return loop.run();
}

} // namespace rdmad::client
