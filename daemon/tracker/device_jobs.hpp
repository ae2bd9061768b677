#pragma once

#include "tracker/context.hpp"
#include "tracker/outcome.hpp"

#include <atomic>

namespace rdmad {

// How a job and the loop keep in touch while it runs.
struct JobSignals {
    std::atomic<uint32_t> beats{0};
    // Something more urgent is waiting: stop after this port.
    std::atomic<bool> interrupted{false};

    void beat() { beats.fetch_add(1, std::memory_order_relaxed); }
};

// Runs one device's reads on the workers, one at a time, and notices when one is stuck. The result of a
// job that outlives this object is dropped.
class DeviceJobs {
public:
    // `on_wait` is called now and then while a job takes long.
    DeviceJobs(Context& context, DeviceIndex index, std::function<void()> on_wait,
               std::function<void()> on_idle);
    DeviceJobs(const DeviceJobs&) = delete;
    DeviceJobs& operator=(const DeviceJobs&) = delete;
    ~DeviceJobs();

    // `work` takes the reader and the signals. `done` gets what it returned, or a Failure.
    template <typename Work, typename Finish>
    void start(Work work, Finish done)
    {
        using Result = std::invoke_result_t<Work, kernel::DeviceReader&, JobSignals&>;
        auto outcome = std::make_shared<std::variant<Result, Failure>>();
        submit(
            [outcome, work = std::move(work)](kernel::DeviceReader& reader, JobSignals& signals) {
                *outcome = attempt([&] { return work(reader, signals); });
            },
            [outcome, done = std::move(done)] { done(std::move(*outcome)); });
    }

    bool busy() const { return static_cast<bool>(done_); }
    void interrupt() { signals_->interrupted = true; }
    // Set while the job has shown no progress for at least `span`.
    std::optional<Time> silent_for(Duration span) const;

private:
    void submit(std::function<void(kernel::DeviceReader&, JobSignals&)> work, std::function<void()> done);
    void finish();
    void check();

    Context& context_;
    std::shared_ptr<kernel::DeviceReader> reader_;
    std::shared_ptr<JobSignals> signals_ = std::make_shared<JobSignals>();
    std::shared_ptr<DeviceJobs*> self_ = std::make_shared<DeviceJobs*>(this);
    std::function<void()> on_wait_;
    std::function<void()> on_idle_;
    std::function<void()> done_;
    Timer watchdog_;
    uint32_t beats_seen_ = 0;
    Time last_progress_;
    Time last_check_;
};

} // namespace rdmad
