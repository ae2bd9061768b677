#pragma once

// How both clients end: with one line for an error, and without a word for a closed pipe.

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <stdexcept>

namespace rdmad::client {

class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct ErrorStatus {
    int failure = EXIT_FAILURE;
    int usage = 2;
};

// Gives the exit status.
int run_program(
    const char* name, const std::function<int()>& body,
    const std::function<ErrorStatus()>& on_error = [] { return ErrorStatus{}; });
// Throws if the output cannot be written.
void flush(FILE* stream);

} // namespace rdmad::client
