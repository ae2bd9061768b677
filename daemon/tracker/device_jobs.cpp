#include "tracker/device_jobs.hpp"

namespace rdmad {
namespace {

constexpr Duration check_interval = 250ms;

} // namespace

DeviceJobs::DeviceJobs(Context& context, DeviceIndex index, std::function<void()> on_wait,
                       std::function<void()> on_idle)
    : context_(context), reader_(context.source->open(index)), on_wait_(std::move(on_wait)),
      on_idle_(std::move(on_idle)), watchdog_(context.loop, [this] { check(); })
{
}

DeviceJobs::~DeviceJobs()
{
    // Closing a device can wait for its firmware.
    context_.pool.submit([reader = std::move(reader_)] {});
}

void DeviceJobs::submit(std::function<void(kernel::DeviceReader&, JobSignals&)> work,
                        std::function<void()> done)
{
    done_ = std::move(done);
    signals_->interrupted = false;
    signals_->beats = beats_seen_ = 0;
    context_.pool.submit(
        [reader = reader_, signals = signals_, work = std::move(work)] {
            signals->beat();
            work(*reader, *signals);
            reader->rest();
        },
        [self = std::weak_ptr{self_}] {
            if (const auto jobs = self.lock())
                (*jobs)->finish();
        });
    last_progress_ = last_check_ = now();
    // Jobs that start together share a deadline, so the kernel's timer is not set anew as each ends.
    watchdog_.set(last_check_ + check_interval - last_check_.time_since_epoch() % 32ms);
}

void DeviceJobs::finish()
{
    // Busy until the result is in the model, so that nothing that it prompts starts halfway.
    done_();
    done_ = nullptr;
    watchdog_.set(never);
    on_idle_();
}

void DeviceJobs::check()
{
    const Time time = now();
    const uint32_t beats = signals_->beats;
    // Waiting for a free worker is not the device's fault, and nor is a daemon that was stopped.
    const bool queued = beats == 0 && !context_.pool.exhausted();
    const bool we_were_away = time - last_check_ > 4 * check_interval && last_progress_ == last_check_;
    if (beats != beats_seen_ || queued || we_were_away)
        last_progress_ = time;
    beats_seen_ = beats;
    last_check_ = time;
    watchdog_.set(time + check_interval);
    on_wait_();
}

std::optional<Time> DeviceJobs::silent_for(Duration span) const
{
    return busy() && last_check_ - last_progress_ >= span ? std::optional{last_progress_} : std::nullopt;
}

} // namespace rdmad
