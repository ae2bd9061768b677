#pragma once

#include "base/time.hpp"

#include <exception>

namespace rdmad::kernel {

// The outcome of a costly read, failure included, so that callers cannot make it more than once a second.
template <typename T>
class Cached {
public:
    template <typename Read>
    const T& get(Read read)
    {
        if (now() >= expires_) {
            try {
                value_ = read();
                failure_ = nullptr;
            } catch (const std::exception&) {
                failure_ = std::current_exception();
            }
            expires_ = now() + 1s;
        }
        if (failure_)
            std::rethrow_exception(failure_);
        return value_;
    }

private:
    T value_{};
    std::exception_ptr failure_;
    Time expires_;
};

} // namespace rdmad::kernel
