#pragma once

#include "model/diff.hpp"
#include "model/health.hpp"
#include "model/history.hpp"
#include "model/publisher.hpp"
#include "tracker/journal.hpp"

namespace rdmad {

// The only writer of the model. Each change is published, and then its events are.
class Ledger {
public:
    Ledger(EventLoop& loop, size_t history_size, std::function<void()> on_event);

    const Host& host() const { return host_; }
    const History& history() const { return history_; }
    void set_history_size(size_t size) { history_.set_capacity(size); }

    // Until then, changes are silent: start-up emits no events.
    void open(Publisher& publisher);
    bool is_open() const { return publisher_ != nullptr; }

    Device& add(Device device, const std::string& first_name, std::span<const Announcement> since);
    void remove(const Device& device);
    void update(Device& device, DeviceInfo next);
    void update(Device& device, Port next, uint32_t round_trips);
    void update(Device& device, Scope scope, CounterSample background);
    void update(HostInfo next);
    void emit(Event event);

private:
    void emit_around_host_health(Events events);
    void relate(DeviceInfo& info, std::optional<DeviceIndex> leaving) const;
    void relate_others(const DeviceInfo& changed, std::optional<DeviceIndex> leaving);
    void review(const Device& device);
    void judge_host();
    void publish_host();

    std::function<void()> on_event_;
    Host host_;
    HostJudge judge_;
    HostInfo published_host_;
    Timer host_timer_;
    History history_;
    Journal journal_;
    Publisher* publisher_ = nullptr;
};

} // namespace rdmad
