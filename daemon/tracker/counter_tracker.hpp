#pragma once

#include "tracker/device_state.hpp"

namespace rdmad {

// For one device: which counters to read next, in the background or because somebody asks.
class CounterTracker {
public:
    struct Handlers {
        std::function<void()> on_work;
        // A background sample is in the model; the port is given for it to be judged and published.
        std::function<void(Scope)> on_background_sample;
    };

    CounterTracker(Context& context, const DeviceState& state, Handlers handlers);

    // Also after the intervals, or a port's use, have changed.
    void plan();
    // Gives true if all are fresh already.
    bool want(const std::vector<Scope>& scopes, Time oldest);

    const std::set<Scope>& wanted() const { return wanted_; }
    void on_sampled(Scope scope);
    void on_port_changed(PortNumber number);

private:
    struct Track {
        std::optional<Time> last_background;
        bool background_wanted = false;
    };

    Time next_background(Scope scope, const Track& track) const;

    Context& context_;
    const DeviceState& state_;
    Handlers handlers_;
    std::map<Scope, Track> tracks_;
    std::set<Scope> wanted_;
    Timer timer_;
};

} // namespace rdmad
