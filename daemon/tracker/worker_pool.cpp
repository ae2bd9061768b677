#include "tracker/worker_pool.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <list>
#include <mutex>
#include <system_error>
#include <thread>

#include <sys/eventfd.h>

namespace rdmad {
namespace {

constexpr size_t max_working = 16;
constexpr size_t max_threads = 128;
constexpr Duration stuck_after = 250ms;
constexpr Duration idle_lifetime = 30s;
constexpr Duration shutdown_grace = 300ms;

} // namespace

class WorkerPool::Crew : public std::enable_shared_from_this<Crew> {
public:
    Crew()
    {
        if (!results_fd_)
            throw std::system_error(errno, std::generic_category(), "eventfd");
    }

    int results_fd() const { return results_fd_.get(); }

    // Both give true while jobs wait that may need a stuck worker replaced.
    bool submit(Task work, Task done)
    {
        std::unique_lock lock{mutex_};
        jobs_.push_back({std::move(work), std::move(done)});
        const bool crowded = jobs_.size() + workers_.size() - idle_.size() > max_working || workers_.empty();
        rouse_one(lock);
        return crowded;
    }

    bool relieve()
    {
        std::unique_lock lock{mutex_};
        const bool waiting = !jobs_.empty();
        rouse_one(lock);
        return waiting;
    }

    bool exhausted()
    {
        const std::scoped_lock lock{mutex_};
        return workers_.size() >= max_threads && idle_.empty();
    }

    std::vector<Task> take_results()
    {
        eventfd_t count = 0;
        eventfd_read(results_fd(), &count);
        const std::scoped_lock lock{mutex_};
        return std::exchange(results_, {});
    }

    void stop()
    {
        std::unique_lock lock{mutex_};
        stopping_ = true;
        for (const auto& worker : workers_)
            worker->wake.notify_one();
        all_gone_.wait_for(lock, shutdown_grace, [&] { return workers_.empty(); });
    }

private:
    struct Job {
        Task work;
        Task done;
    };
    struct Worker {
        std::condition_variable wake;
        Time busy_since = never;
    };

    // Only one worker is roused at a time, and it rouses the next if jobs remain. So a run of quick jobs
    // takes few threads, and a run of slow ones as many as it may. Unlocks.
    void rouse_one(std::unique_lock<std::mutex>& lock)
    {
        std::shared_ptr<Worker> sleeper;
        if (!jobs_.empty() && !rousing_ && !stopping_) {
            if (!idle_.empty()) {
                sleeper = std::move(idle_.back());
                idle_.pop_back();
                rousing_ = true;
            } else if (may_grow()) {
                start_worker();
            }
        }
        lock.unlock();
        if (sleeper)
            sleeper->wake.notify_one();
    }

    bool may_grow() const
    {
        if (workers_.size() < max_working)
            return true;
        const Time limit = now() - stuck_after;
        const auto working =
            std::ranges::count_if(workers_, [&](const auto& worker) { return worker->busy_since > limit; });
        return workers_.size() < max_threads && static_cast<size_t>(working) < max_working;
    }

    void start_worker()
    {
        auto worker = std::make_shared<Worker>();
        try {
            std::thread{[self = shared_from_this(), worker] { self->serve(worker); }}.detach();
        } catch (const std::system_error&) {
            return; // Out of threads. relieve() tries again.
        }
        workers_.push_back(std::move(worker));
        rousing_ = true;
    }

    void serve(const std::shared_ptr<Worker>& self)
    {
        std::unique_lock lock{mutex_};
        do {
            rousing_ = false;
            while (!jobs_.empty())
                run_next(*self, lock);
        } while (sleep(self, lock));
        workers_.remove(self);
        all_gone_.notify_all();
    }

    void run_next(Worker& self, std::unique_lock<std::mutex>& lock)
    {
        Job job = std::move(jobs_.front());
        jobs_.pop_front();
        self.busy_since = now();
        rouse_one(lock);
        std::exchange(job.work, {})();

        lock.lock();
        self.busy_since = never;
        if (!job.done)
            return;
        results_.push_back(std::move(job.done));
        if (results_.size() == 1) {
            lock.unlock();
            eventfd_write(results_fd(), 1);
            lock.lock();
        }
    }

    // Gives false if it is time to end.
    bool sleep(const std::shared_ptr<Worker>& self, std::unique_lock<std::mutex>& lock)
    {
        // The latest to sleep is the first to wake, which lets spare ones run out.
        idle_.push_back(self);
        const auto roused = [&] { return std::ranges::find(idle_, self) == idle_.end(); };
        self->wake.wait_for(lock, idle_lifetime, [&] { return stopping_ || roused(); });
        return std::erase(idle_, self) == 0;
    }

    FileDescriptor results_fd_{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    std::mutex mutex_;
    std::condition_variable all_gone_;
    std::deque<Job> jobs_;
    std::vector<Task> results_;
    std::list<std::shared_ptr<Worker>> workers_;
    std::vector<std::shared_ptr<Worker>> idle_;
    bool rousing_ = false;
    bool stopping_ = false;
};

WorkerPool::WorkerPool(EventLoop& loop, Task before_results)
    : crew_(std::make_shared<Crew>()), before_results_(std::move(before_results)),
      results_watch_(loop, crew_->results_fd(), [this] { deliver_results(); }),
      relief_timer_(loop, [this] { relieve(); })
{
}

WorkerPool::~WorkerPool()
{
    crew_->stop();
}

void WorkerPool::submit(Task work, Task done)
{
    if (crew_->submit(std::move(work), std::move(done)))
        relief_timer_.set_by(now() + stuck_after / 2);
}

bool WorkerPool::exhausted() const
{
    return crew_->exhausted();
}

void WorkerPool::deliver_results()
{
    const std::vector<Task> results = crew_->take_results();
    before_results_();
    for (const Task& done : results)
        done();
}

void WorkerPool::relieve()
{
    if (crew_->relieve())
        relief_timer_.set(now() + stuck_after / 2);
}

} // namespace rdmad
