#include "tracker/counter_tracker.hpp"

namespace rdmad {

CounterTracker::CounterTracker(Context& context, const DeviceState& state, Handlers handlers)
    : context_(context), state_(state), handlers_(std::move(handlers)),
      timer_(context.loop, [this] { plan(); })
{
}

Time CounterTracker::next_background(Scope scope, const Track& track) const
{
    if (track.background_wanted)
        return never;
    // The first is taken whatever the settings, since it says which counters there are.
    if (!track.last_background)
        return {};
    const Settings& settings = context_.settings;
    const bool unused = scope && state_.port(*scope).health.level == HealthLevel::unused;
    const Duration interval = unused ? settings.unused_counter_interval : settings.counter_interval;
    if (interval == 0us || settings.counter_interval == 0us)
        return never;
    return *track.last_background + interval;
}

void CounterTracker::plan()
{
    const Time time = now();
    for (const auto& [scope, samples] : state_.device().counters) {
        Track& track = tracks_[scope];
        if (time >= next_background(scope, track)) {
            track = {.last_background = time, .background_wanted = true};
            // One that a client has just caused will do.
            if (samples.is_fresh(time - context_.settings.minimum_counter_age) &&
                samples.latest.time > samples.background.time)
                on_sampled(scope);
            else
                wanted_.insert(scope);
        }
        timer_.set_by(next_background(scope, track));
    }
    handlers_.on_work();
}

void CounterTracker::on_port_changed(PortNumber number)
{
    if (const auto track = tracks_.find(number); track != tracks_.end())
        timer_.set_by(next_background(number, track->second));
}

bool CounterTracker::want(const std::vector<Scope>& scopes, Time oldest)
{
    bool fresh = true;
    for (const Scope scope : scopes)
        if (!state_.device().counters.at(scope).is_fresh(oldest)) {
            wanted_.insert(scope);
            fresh = false;
        }
    return fresh;
}

void CounterTracker::on_sampled(Scope scope)
{
    wanted_.erase(scope);
    Track& track = tracks_[scope];
    if (!std::exchange(track.background_wanted, false))
        return;
    handlers_.on_background_sample(scope);
    timer_.set_by(next_background(scope, track));
}

} // namespace rdmad
