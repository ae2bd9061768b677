#include "process.hpp"

#include "base/handle.hpp"
#include "tracker/journal.hpp"

#include <csignal>

#include <fcntl.h>
#include <malloc.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/sinks/systemd_sink.h>
#include <spdlog/spdlog.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <systemd/sd-daemon.h>

namespace rdmad {
namespace {

// Once there are threads, each doubling of the table waits some 15 ms for an RCU grace period.
void grow_descriptor_table(rlim_t limit)
{
    constexpr rlim_t usual_most = 8192;
    const FileDescriptor last{fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, std::min(limit, usual_most) - 1)};
}

std::string status_of(const Host& host)
{
    if (host.devices.empty() && host.info.health.reasons.empty())
        return "No RDMA devices";
    size_t ports = 0;
    size_t active = 0;
    for (const auto& [index, device] : host.devices) {
        ports += device.ports.size();
        active += static_cast<size_t>(
            std::ranges::count_if(device.ports, [](const auto& entry) { return entry.second.active(); }));
    }
    return fmt::format("{} device{}, {} of {} ports active, health {}", host.devices.size(),
                       host.devices.size() == 1 ? "" : "s", active, ports, name_of(host.info.health.level));
}

} // namespace

void prepare_process()
{
    std::signal(SIGPIPE, SIG_IGN); // NOLINT(cert-err33-c)
#ifdef M_ARENA_MAX
    // Workers come and go, and an arena for each would stay.
    mallopt(M_ARENA_MAX, 2); // NOLINT(concurrency-mt-unsafe)
#endif
    // One huge page, for a worker's stack or the heap, is more than all of the daemon's data.
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    // The low default is for the sake of select(), which nothing here uses.
    if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
        grow_descriptor_table(limit.rlim_cur);
    }

    spdlog::set_default_logger(stderr_is_journal() ? spdlog::systemd_logger_st("rdmad")
                                                   : spdlog::stderr_logger_st("rdmad"));
    spdlog::set_pattern("rdmad: %v");
}

void set_log_level(const std::string& level)
{
    spdlog::set_level(spdlog::level::from_str(level == "error" ? "err" : level));
}

void notify_ready(const Host& host)
{
    sd_notify(0, ("READY=1\nSTATUS=" + status_of(host)).c_str());
}

void notify_reloading()
{
    sd_notify(0, fmt::format("RELOADING=1\nMONOTONIC_USEC={}", to_usec(now())).c_str());
}

void notify_stopping()
{
    sd_notify(0, "STOPPING=1");
}

void notify_status(const Host& host, std::string& last)
{
    if (std::string status = status_of(host); status != last) {
        last = std::move(status);
        sd_notify(0, ("STATUS=" + last).c_str());
    }
}

} // namespace rdmad
