#pragma once

#include "model/port_past.hpp"
#include "model/transitions.hpp"
#include "tracker/context.hpp"

namespace rdmad {

// One device's part of the model. Takes what was read, derives the rest, and hands the result to the
// ledger. Until it is published, the device is a draft that nobody sees.
class DeviceState {
public:
    using GidMoveHandler = std::function<void(PortNumber, PortPast::GidMove)>;

    DeviceState(Context& context, DeviceIndex index, std::string name, GidMoveHandler on_gid_move);

    const Device& device() const { return *device_; }
    const DeviceInfo& info() const { return device_->info; }
    const Port& port(PortNumber number) const { return device_->ports.at(number); }
    bool published() const { return device_ != &draft_; }
    bool was_active(PortNumber number) const { return memories_.at(number).past.was_active; }

    // Only a draft can change its shape.
    void set_shape(const std::vector<PortNumber>& ports, bool has_own_counters);
    bool has_shape(const std::vector<PortNumber>& ports, bool has_own_counters) const;
    void publish(const std::string& first_name, std::span<const Announcement> since);
    // `unread` holds what was announced about each port and will now never be read.
    void retire(const std::map<PortNumber, Transitions>& unread);

    void update(DeviceInfo next);
    // `announced` is given if `next` has a freshly read status.
    void update(Port next, Transitions* announced = nullptr);
    // After a change in something that the port is derived from.
    void rederive(PortNumber number) { update(port(number)); }
    void rederive_all();
    void note_gid_move(PortNumber number, PortPast::GidMove move);

    void add_sample(Scope scope, CounterReading reading);
    // Shows the latest sample in the properties and judges it. Gives true if the port's own count of
    // link downs says that its polls have missed one.
    bool publish_sample(Scope scope, bool is_polled);
    void set_optional_counters(PortNumber number, const std::map<std::string, bool>& states);

private:
    struct Memory {
        PortPast past;
        bool last_known_active = false;
        uint64_t downs_by_counter = 0;
        Time verdict_until = never;
        // The preferred GID as of the last event about it.
        std::optional<GidEntry> told_gid;
        Time gid_settles_at = never;
    };

    uint32_t count_link_downs(Port& next, Memory& memory, Transitions& announced) const;
    void derive(Port& next, Memory& memory);
    void on_timer();
    void tell_preferred_gid(PortNumber number, Memory& memory);

    Context& context_;
    Device draft_;
    Device* device_ = &draft_;
    std::map<PortNumber, Memory> memories_;
    std::map<Scope, CounterMeter> meters_;
    GidMoveHandler on_gid_move_;
    Timer timer_;
};

} // namespace rdmad
