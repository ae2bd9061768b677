#include "bus/service.hpp"
#include "config/settings_file.hpp"
#include "dbus/names.hpp"
#include "options.hpp"
#include "process.hpp"
#include "tracker/tracker.hpp"

#include <csignal>

#include <spdlog/spdlog.h>

namespace rdmad {
namespace {

constexpr Duration status_delay = 200ms;

Settings read_settings(const Options& options)
{
    return load_settings(options.config.value_or(RDMAD_CONFIG_FILE), options.config.has_value());
}

class Daemon {
public:
    Daemon(const Options& options, const Settings& settings)
        : options_(options), source_(options.sysfs_root ? kernel::make_tree_source(*options.sysfs_root)
                                                        : kernel::make_live_source()),
          connection_(loop_, options.session_bus ? bus::BusKind::session : bus::BusKind::system),
          tracker_(start_tracker(loop_, source_, settings,
                                 {.on_ready = [this] { serve(); },
                                  .on_event = [this] { status_timer_.set_by(now() + status_delay); }}))
    {
        set_log_level(settings.log_level);
        loop_.enable_watchdog();
    }

    int run() { return loop_.run(); }

private:
    void serve()
    {
        service_ = bus::export_model(connection_, *tracker_, source_->is_live(), [this] { return reload(); });
        connection_.request_name(names::service);
        tracker_->publish_to(*service_);
        notify_ready(tracker_->host());
    }

    std::string reload()
    {
        std::string problem;
        if (service_)
            notify_reloading();
        try {
            const Settings settings = read_settings(options_);
            tracker_->apply(settings);
            set_log_level(settings.log_level);
            spdlog::info("Reloaded the settings");
        } catch (const SettingsError& error) {
            problem = error.what();
            spdlog::error("{}; keeping the old settings", problem);
        }
        if (service_)
            notify_ready(tracker_->host());
        return problem;
    }

    void stop()
    {
        notify_stopping();
        loop_.exit(EXIT_SUCCESS);
    }

    const Options& options_;
    EventLoop loop_;
    SignalWatch terminate_{loop_, SIGTERM, [this] { stop(); }};
    SignalWatch interrupt_{loop_, SIGINT, [this] { stop(); }};
    SignalWatch hang_up_{loop_, SIGHUP, [this] { reload(); }};
    std::string status_;
    Timer status_timer_{loop_, [this] { notify_status(tracker_->host(), status_); }};
    std::shared_ptr<kernel::Source> source_;
    bus::Connection connection_;
    std::unique_ptr<Tracker> tracker_;
    std::unique_ptr<Publisher> service_;
};

int run(const Options& options)
try {
    const Settings settings = read_settings(options);
    return options.check_config ? EXIT_SUCCESS : Daemon{options, settings}.run();
} catch (const std::exception& error) {
    spdlog::error("{}", error.what());
    return EXIT_FAILURE;
}

} // namespace
} // namespace rdmad

int main(int argc, char** argv)
{
    const auto options = rdmad::parse_options(argc, argv);
    if (const int* status = std::get_if<int>(&options))
        return *status;
    rdmad::prepare_process();
    return rdmad::run(*std::get_if<rdmad::Options>(&options));
}
