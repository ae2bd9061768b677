#pragma once

#include "model/controller.hpp"

namespace rdmad {

// Turns what `work` throws into a value that can cross from a worker to the loop.
template <typename Work>
auto attempt(Work&& work) -> std::variant<decltype(work()), Failure>
{
    try {
        return work();
    } catch (const std::system_error& error) {
        return Failure{static_cast<std::errc>(error.code().value()), error.what()};
    } catch (const std::exception& error) {
        return Failure{std::errc::io_error, error.what()};
    }
}

// For work that reports the kernel's errors in its result, so that a failure means a bug or no memory.
template <typename T>
T expect(std::variant<T, Failure> outcome)
{
    if (const auto* failure = std::get_if<Failure>(&outcome))
        throw std::runtime_error(failure->message);
    return std::get<T>(std::move(outcome));
}

// Gives a callback that calls `done` when it has itself been called `count` times.
inline std::function<void()> after_all(size_t count, std::function<void()> done)
{
    return [remaining = std::make_shared<size_t>(count), done = std::move(done)] {
        if (--*remaining == 0)
            done();
    };
}

} // namespace rdmad
