#pragma once

#include <string>
#include <vector>

#include <sys/types.h>

namespace rdmad::probe {

using Command = std::vector<std::string>;

// A process that is ended with its owner.
class Child {
public:
    // Without an output descriptor, what it prints is dropped.
    explicit Child(Command command, int output = -1);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child();

    // Throws unless it exits with 0.
    void wait();

private:
    std::string name_;
    pid_t pid_ = 0;
};

} // namespace rdmad::probe
