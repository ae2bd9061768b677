#pragma once

#include <string>
#include <vector>

namespace rdmad::client {

struct CommandResult {
    // As a shell gives it: 126 or 127 if the command did not start, and 128 + N after signal N.
    int status;
    bool started;
};

// Runs a command from PATH to its end. The interrupt and quit keys reach the command, and leave this process
// be.
CommandResult run_command(std::vector<std::string> command);

} // namespace rdmad::client
