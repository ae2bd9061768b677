#include "tracker/tracker.hpp"

#include "kernel/monitor.hpp"
#include "tracker/roster.hpp"

namespace rdmad {
namespace {

// Lets a storm pass before everything is read again.
constexpr Duration pause_before_resync = 20ms;
// Slow counters must not hold up the boot.
constexpr Duration longest_wait_for_first_counters = 1s;
// Below the time after which bus clients give up.
constexpr Duration longest_wait_for_counters = 10s;

class HostTracker final : public Tracker {
public:
    HostTracker(EventLoop& loop, std::shared_ptr<kernel::Source> source, Settings settings,
                Tracker::Handlers handlers)
        : source_(std::move(source)), settings_(std::move(settings)),
          ledger_(loop, settings_.history_size, std::move(handlers.on_event)),
          pool_(loop, [this] { hear(); }),
          links_(loop, pool_, source_,
                 [this](const LinkChange& change) {
                     roster_.for_each([&](DeviceTracker& device) { device.on_link(change); });
                 }),
          context_{loop, pool_, source_, settings_, links_.table(), ledger_},
          roster_(context_, {.on_presence = [this] { follow_presence(); },
                             .on_listing = [this](const kernel::Listing& listing) { on_listing(listing); }}),
          resync_timer_(loop, [this] { resync({}); }), poll_timer_(loop, [this] { poll(); }),
          on_ready_(std::move(handlers.on_ready)), links_deadline_(loop, [this] { on_links_at_start(); })
    {
        // Listen first, so that nothing falls between the first listing and the first event.
        if (source_->is_live())
            monitor_.emplace(loop, settings_.receive_buffer, [this] { hear(); });
        else
            kernel_has_events_ = false;
        check_requirements(settings_);
        update_host();
        start();
    }

    const Host& host() const override { return ledger_.host(); }
    const History& history() const override { return ledger_.history(); }

    void publish_to(Publisher& publisher) override
    {
        ledger_.open(publisher);
        tell_of_missing_events();
    }

    void apply(Settings settings) override
    {
        check_requirements(settings);
        settings_ = std::move(settings);
        ledger_.set_history_size(settings_.history_size);
        if (monitor_)
            monitor_->set_buffer_size(settings_.receive_buffer);
        update_host();
        roster_.for_each([](DeviceTracker& device) { device.on_settings(); });
        roster_.advance();
        if (!resync_due_)
            resync_timer_.set(never);
        poll_timer_.set(never);
        plan_resync();
    }

    void sample_counters(const std::vector<Address>& addresses, Time oldest,
                         std::function<void()> done) override
    {
        sample_counters(addresses, oldest, longest_wait_for_counters, std::move(done));
    }

    void refresh(std::function<void()> done) override
    {
        emit_resync("refresh", false);
        resync(std::move(done));
    }

    void read_resources(DeviceIndex device, Reply<Resources> reply) override
    {
        published(device).read_resources(std::move(reply));
    }

    void read_qp_counters(const Address& port, Reply<QpCounters> reply) override
    {
        if (DeviceTracker* device = owner_of(port, reply))
            device->read_qp_counters(port.port.value(), std::move(reply));
    }

    void set_qp_grouping(const Address& port, QpGrouping grouping, Reply<Done> reply) override
    {
        if (DeviceTracker* device = owner_of(port, reply))
            device->set_qp_grouping(port.port.value(), grouping, std::move(reply));
    }

    void set_optional_counters(const Address& port, std::map<std::string, bool> changes,
                               Reply<Done> reply) override
    {
        if (DeviceTracker* device = owner_of(port, reply))
            device->set_optional_counters(port.port.value(), std::move(changes), std::move(reply));
    }

private:
    DeviceTracker& published(DeviceIndex index)
    {
        DeviceTracker* device = roster_.find(index);
        if (device == nullptr)
            throw std::logic_error("a device in the model has no tracker");
        return *device;
    }

    // The port can go while its caller is being authorized.
    template <typename T>
    DeviceTracker* owner_of(const Address& port, const Reply<T>& reply)
    {
        if (!port.port)
            reply(Failure{std::errc::not_supported, "only ports have optional counters and QP counter sets"});
        else if (host().find_counters(port) == nullptr)
            reply(Failure{std::errc::no_such_device, "the device is gone"});
        else
            return &published(port.device);
        return nullptr;
    }

    void sample_counters(const std::vector<Address>& addresses, Time oldest, Duration longest,
                         std::function<void()> done)
    {
        std::map<DeviceIndex, std::vector<Scope>> by_device;
        for (const Address& address : addresses)
            by_device[address.device].push_back(address.port);
        const auto one_done = after_all(by_device.size() + 1, std::move(done));
        const Time deadline = now() + longest;
        for (auto& [index, scopes] : by_device)
            published(index).when_sampled(std::move(scopes), oldest, deadline, one_done);
        one_done();
    }

    // Calls `done` when each device has called the callback that `ask` hands it.
    template <typename Ask>
    void for_all_devices(Ask ask, std::function<void()> done)
    {
        size_t count = 1;
        roster_.for_each([&](DeviceTracker&) { ++count; });
        const auto one_done = after_all(count, std::move(done));
        roster_.for_each([&](DeviceTracker& device) { ask(device, one_done); });
        one_done();
    }

    void start()
    {
        const auto part_done = after_all(2, [this] {
            sample_counters(host().all_counters(), {}, longest_wait_for_first_counters, [this] {
                plan_resync();
                on_ready_();
            });
        });
        // A held RTNL lock must not keep the InfiniBand devices off the bus.
        links_done_ = part_done;
        links_deadline_.set(now() + settings_.stale_after);
        links_.refresh([this] { on_links_at_start(); });
        roster_.list([this, part_done] {
            for_all_devices([](DeviceTracker& device, const auto& done) { device.when_published(done); },
                            part_done);
        });
    }

    void on_links_at_start()
    {
        links_deadline_.set(never);
        if (const auto done = std::exchange(links_done_, {}))
            done();
    }

    void resync(std::function<void()> done)
    {
        resync_due_ = overflow_told_ = false;
        resync_timer_.set(never);
        poll_timer_.set(never);
        const bool anyone_waits = static_cast<bool>(done);
        const auto part_done = after_all(2, std::move(done));
        links_.refresh(anyone_waits ? part_done : nullptr);
        roster_.list([this, part_done] {
            for_all_devices(
                [](DeviceTracker& device, const auto& refreshed) {
                    device.refresh();
                    device.when_refreshed(refreshed);
                },
                // Counted from the end, so that a slow host is not read without pause.
                [this, part_done] {
                    plan_resync();
                    part_done();
                });
        });
    }

    void plan_resync()
    {
        if (settings_.resync_interval != 0us)
            resync_timer_.set_by(now() + settings_.resync_interval);
        if (!source_->is_live() && settings_.poll_interval != 0us)
            poll_timer_.set_by(now() + settings_.poll_interval);
    }

    void poll()
    {
        if (std::exchange(polling_, true))
            return;
        const auto changed = std::make_shared<bool>();
        pool_.submit([changed, source = source_] { *changed = source->may_have_changed(); },
                     [this, changed] {
                         polling_ = false;
                         if (*changed)
                             resync({});
                         else
                             plan_resync();
                     });
    }

    void resync_soon()
    {
        resync_due_ = true;
        resync_timer_.set_by(now() + pause_before_resync);
    }

    void emit_resync(const char* reason, bool lost)
    {
        ledger_.emit(
            {.kind = EventKind::resync, .extras = {{"reason", std::string{reason}}, {"lost", lost}}});
    }

    // Also runs before results are applied, so that no read is ahead of the announcements.
    void hear()
    {
        if (!monitor_)
            return;
        kernel::Notices notices = monitor_->drain();
        for (kernel::LinkNotice& notice : notices.links)
            links_.notice(std::move(notice));

        std::vector<Announcement> run;
        for (Announcement& announcement : notices.devices) {
            if (announcement.kind == Announcement::Kind::unknown) {
                roster_.announce(std::exchange(run, {}));
                pass_on(announcement);
            } else if (announcement.kind == Announcement::Kind::netdev_renamed) {
                // rtnetlink tells the same, and in order with the rest of the netdev's changes.
                check_netdev_name(announcement.netdev);
            } else if (announcement.name.empty()) {
                // A netdev of another namespace was attached to some port.
                resync_soon();
            } else {
                run.push_back(std::move(announcement));
            }
        }
        roster_.announce(run);

        if (notices.overflow && !std::exchange(overflow_told_, true))
            emit_resync("overflow", true);
        if (notices.overflow || notices.module_loaded)
            resync_soon();
    }

    void check_netdev_name(const std::optional<Netdev>& netdev)
    {
        const Link* link = netdev ? links_.table().find(netdev->index) : nullptr;
        if (link == nullptr || link->netdev != netdev)
            links_.refresh({});
    }

    void pass_on(const Announcement& announcement)
    {
        ledger_.emit({.kind = EventKind::unknown,
                      .device_index = announcement.index,
                      .device = announcement.name,
                      .port = announcement.port,
                      .netdev = announcement.netdev,
                      .has_object = announcement.index && host().devices.contains(*announcement.index),
                      .extras = {{"number", announcement.number}}});
        emit_resync("unknown-event", false);
        resync_soon();
    }

    void on_listing(const kernel::Listing& listing)
    {
        if (listing.kernel_events)
            kernel_has_events_ = listing.kernel_events;
        netns_mode_ = listing.netns_mode;
        check_requirements(settings_);
        update_host();
        tell_of_missing_events();
    }

    void check_requirements(const Settings& settings) const
    {
        if (settings.kernel_events == KernelEvents::require && kernel_has_events_ == false)
            throw SettingsError{source_->is_live()
                                    ? "KernelEvents=require, but this kernel has no RDMA notifications (they "
                                      "came with Linux 6.12)"
                                    : "KernelEvents=require, but a copy of /sys has no RDMA notifications"};
    }

    void tell_of_missing_events()
    {
        if (source_->is_live() && kernel_has_events_ == false && ledger_.is_open() &&
            !std::exchange(missing_events_told_, true))
            spdlog::info("This kernel has no RDMA notifications (monitor off); following uevents and "
                         "rtnetlink instead");
    }

    void update_host()
    {
        HostInfo info = host().info;
        info.kernel_events = kernel_has_events_ == true && settings_.kernel_events != KernelEvents::off;
        info.netns_mode = netns_mode_;
        info.expected_ports = settings_.expected_ports;
        info.minimum_counter_age = settings_.minimum_counter_age;
        ledger_.update(std::move(info));
        follow_presence();
    }

    void follow_presence()
    {
        try {
            if (monitor_)
                monitor_->listen_to_nldev(host().info.kernel_events && !roster_.empty());
        } catch (const std::system_error& error) {
            // Uevents still tell of devices, and the next listing tries again.
            spdlog::warn("Cannot listen to RDMA notifications: {}", error.code().message());
        }
    }

    std::shared_ptr<kernel::Source> source_;
    Settings settings_;
    Ledger ledger_;
    WorkerPool pool_;
    LinkTracker links_;
    Context context_;
    Roster roster_;
    std::optional<kernel::Monitor> monitor_;

    Timer resync_timer_;
    Timer poll_timer_;
    bool polling_ = false;
    bool resync_due_ = false;
    bool overflow_told_ = false;
    std::optional<bool> kernel_has_events_;
    bool missing_events_told_ = false;
    NetnsMode netns_mode_ = NetnsMode::unknown;

    std::function<void()> on_ready_;
    std::function<void()> links_done_;
    Timer links_deadline_;
};

} // namespace

std::unique_ptr<Tracker> start_tracker(EventLoop& loop, std::shared_ptr<kernel::Source> source,
                                       Settings settings, Tracker::Handlers handlers)
{
    return std::make_unique<HostTracker>(loop, std::move(source), std::move(settings), std::move(handlers));
}

} // namespace rdmad
