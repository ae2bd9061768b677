#pragma once

#include "kernel/verbs.hpp"
#include "tracker/device_state.hpp"
#include "tracker/link_tracker.hpp"
#include "tracker/port_schedule.hpp"

namespace rdmad {

// For the ports of one device: turns hints into reads to make, and readings into changes of the model.
class PortTracker {
public:
    struct Handlers {
        // There is something to take().
        std::function<void()> on_work;
        // A read failed, so the device may be gone.
        std::function<void()> on_doubt;
    };

    PortTracker(Context& context, DeviceState& state, Handlers handlers);

    // Starts over with the ports that the device has now.
    void reset();
    void set_has_events(bool has_events);
    bool is_polled(PortNumber number) const;
    // Each has been read, or has failed for good.
    bool all_known() const;
    std::map<PortNumber, Transitions> unread_transitions() const;

    void refresh();
    bool is_refreshing() const;
    void read_status(PortNumber number) { routine_[number] |= Parts::status; }
    void on_link(const LinkChange& change);
    void on_verbs(const std::vector<kernel::VerbsEvent>& events);
    void on_binding(PortNumber number, const std::optional<Netdev>& netdev);

    bool has_urgent() const { return !urgent_.empty(); }
    bool has_work() const { return has_urgent() || !routine_.empty(); }
    // The urgent reads, or else the routine ones.
    PortRequests take();
    // If `bindings_pending`, announcements that may be older than the readings are still to come.
    void apply(PortRequests requested, std::vector<PortReading> readings, bool bindings_pending);

private:
    struct Track {
        PortSchedule schedule;
        // Announced before the read in flight started, and since.
        Transitions covered;
        Transitions uncovered;
        EventReorderer reorderer;
        bool binding_announced = false;
        bool had_netdev = false;
        bool known = false;
    };

    void on_link(const LinkChange& change, const Port& port, Track& track);
    std::optional<NetdevIndex> carrier_source(const Port& port) const;
    void follow_up(PortNumber number, Parts parts);
    void apply(PortReading reading, bool bindings_pending);
    void apply_failure(const PortReading& reading, Track& track, Port& next);
    void plan_poll(PortNumber number, Track& track);
    void on_timer();

    Context& context_;
    DeviceState& state_;
    Handlers handlers_;
    std::map<PortNumber, Track> tracks_;
    PortRequests urgent_;
    PortRequests routine_;
    bool has_events_ = false;
    // Until a port is read, nothing says which netdevs concern it.
    bool missed_links_ = false;
    Timer timer_;
};

} // namespace rdmad
