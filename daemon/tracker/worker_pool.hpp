#pragma once

#include "base/event_loop.hpp"

namespace rdmad {

// Threads for calls that can hang in the kernel, unkillably. They start on demand and end when idle. Up to
// 16 work at once; one that is stuck does not count, up to 128 in all.
class WorkerPool {
public:
    using Task = std::function<void()>;

    // `before_results` runs on the loop ahead of each batch of `done` callbacks.
    WorkerPool(EventLoop& loop, Task before_results);
    WorkerPool(const WorkerPool&) = delete;
    WorkerPool& operator=(const WorkerPool&) = delete;
    ~WorkerPool();

    // `work` runs and is destroyed on a worker, and must not throw. `done` then runs on the loop.
    void submit(Task work, Task done = {});
    // Every thread that there may be is busy.
    bool exhausted() const;

private:
    class Crew;

    void deliver_results();
    void relieve();

    // Shared with the threads, since a stuck one cannot be joined.
    std::shared_ptr<Crew> crew_;
    Task before_results_;
    IoWatch results_watch_;
    Timer relief_timer_;
};

} // namespace rdmad
