#include "delay.hpp"

#include "bus.hpp"
#include "system.hpp"

#include <atomic>
#include <future>
#include <optional>
#include <stdexcept>

#include <fcntl.h>

namespace rdmad::probe {
namespace {

void write_line(const std::string& file, const std::string& text)
{
    const FileDescriptor fd(checked(::open(file.c_str(), O_WRONLY | O_CLOEXEC), file));
    const auto line = text + '\n';
    checked(::write(fd.get(), line.data(), line.size()), text);
}

// Listens on a thread of its own, as a separate program would, and skips what came before the change.
std::future<std::optional<Time>> listen(Witness& witness, const std::atomic<Time>& changed, Duration timeout)
{
    return std::async(std::launch::async, [&witness, &changed, timeout]() -> std::optional<Time> {
        const auto deadline = now() + timeout;
        while (now() < deadline) {
            if (!witness.hears(deadline - now()))
                continue;
            if (const auto heard = now(); heard >= changed.load())
                return heard;
        }
        return std::nullopt;
    });
}

class Experiment {
public:
    Experiment(const Schedule& schedule, const Stimulus& stimulus, Witness& kernel, Witness& client)
        : schedule_(schedule), stimulus_(stimulus), kernel_(kernel), client_(client)
    {
    }

    // Empty if either witness missed the change.
    std::optional<Duration> round(Duration timeout)
    {
        std::atomic<Time> changed = never;
        auto announcement = listen(kernel_, changed, timeout);
        auto signal = listen(client_, changed, timeout);
        schedule_.pause();
        changed = now();
        write_line(stimulus_.file, stimulus_.changes.at(rounds_++ % stimulus_.changes.size()));
        const auto announced = announcement.get();
        const auto signalled = signal.get();

        // What follows the first signal must not be mistaken for the next change, or slow the pings down.
        schedule_.pause();
        // The first finds the caches as cold, and the processes as soundly asleep, as the change did.
        for (const char* label : {"ping", "warm-ping", "warm-ping"})
            report(label, time_of([&] { bus_.ping(); }));
        if (!stimulus_.undo.empty())
            write_line(stimulus_.file, stimulus_.undo);

        if (!announced || !signalled)
            return std::nullopt;
        return *signalled - *announced;
    }

private:
    const Schedule& schedule_;
    const Stimulus& stimulus_;
    Witness& kernel_;
    Witness& client_;
    Bus bus_;
    size_t rounds_ = 0;
};

} // namespace

void time_delays(const Schedule& schedule, const Stimulus& stimulus, Witness& kernel, Witness& client)
{
    Experiment experiment(schedule, stimulus, kernel, client);

    // A program gives no sign that it has subscribed, other than hearing a change.
    const auto deadline = now() + patience;
    while (!experiment.round(2s)) {
        if (now() > deadline)
            throw std::runtime_error("no change is heard");
    }

    for (unsigned i = 0; i < schedule.rounds; ++i) {
        const auto delay = experiment.round(patience);
        if (!delay)
            throw std::runtime_error("a change was lost");
        report("time", *delay);
    }
}

} // namespace rdmad::probe
