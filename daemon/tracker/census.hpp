#pragma once

#include "base/backoff.hpp"
#include "tracker/outcome.hpp"
#include "tracker/worker_pool.hpp"

#include <spdlog/spdlog.h>

namespace rdmad {

// Lists something on a worker: one run at a time, again after a failure. Events that arrive during a run
// are newer than its result, so the keys that they touch are noted.
template <typename Result, typename Key>
class Census {
public:
    using Apply = std::function<void(Result, const std::set<Key>& touched)>;

    Census(EventLoop& loop, WorkerPool& pool, const char* subject, std::function<Result()> list, Apply apply)
        : pool_(pool), subject_(subject), list_(std::move(list)), apply_(std::move(apply)),
          timer_(loop, [this] { request(); })
    {
    }

    // `done` follows the first run that starts from now on and succeeds.
    void request(std::function<void()> done = {})
    {
        if (done)
            waiting_.push_back(std::move(done));
        wanted_ = true;
        if (running_)
            return;
        if (backoff_.allows(now()))
            start();
        else
            timer_.set_by(backoff_.retry_at());
    }
    void request_in(Duration delay) { timer_.set_by(now() + delay); }
    void touch(Key key)
    {
        if (running_)
            touched_.insert(std::move(key));
    }

private:
    void start()
    {
        wanted_ = false;
        running_ = true;
        std::ranges::move(std::exchange(waiting_, {}), std::back_inserter(served_));
        auto outcome = std::make_shared<std::variant<Result, Failure>>();
        pool_.submit([outcome, list = list_] { *outcome = attempt(list); },
                     [this, outcome] { finish(*outcome); });
    }

    void finish(std::variant<Result, Failure>& outcome)
    {
        const std::set<Key> touched = std::exchange(touched_, {});
        if (const auto* failure = std::get_if<Failure>(&outcome)) {
            note_failure(*failure);
        } else {
            backoff_.succeed();
            ever_succeeded_ = true;
            apply_(std::move(std::get<Result>(outcome)), touched);
            for (const auto& done : std::exchange(served_, {}))
                done();
        }
        running_ = false;
        touched_.clear();
        if (wanted_)
            request();
    }

    void note_failure(const Failure& failure)
    {
        const bool was_confirmed = backoff_.confirmed();
        backoff_.fail(now());
        wanted_ = true;
        if (was_confirmed || !backoff_.confirmed())
            return;
        const std::string message = fmt::format("Cannot list the {}: {}", subject_, failure.message);
        if (!ever_succeeded_ && failure.code != std::errc::resource_unavailable_try_again)
            throw std::runtime_error(message);
        spdlog::warn("{}; will keep trying", message);
    }

    WorkerPool& pool_;
    const char* subject_;
    std::function<Result()> list_;
    Apply apply_;
    Timer timer_;
    Backoff backoff_;
    bool wanted_ = false;
    bool running_ = false;
    bool ever_succeeded_ = false;
    std::set<Key> touched_;
    std::vector<std::function<void()>> waiting_;
    std::vector<std::function<void()>> served_;
};

} // namespace rdmad
