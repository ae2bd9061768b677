#include "rdmactl/subprocess.hpp"

#include "base/text.hpp"

#include <csignal>
#include <system_error>

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace rdmad::client {
namespace {

// A handler, unlike SIG_IGN, is not inherited across exec.
class SwallowedSignal {
public:
    explicit SwallowedSignal(int number) : number_(number), previous_(std::signal(number, [](int) {})) {}
    SwallowedSignal(const SwallowedSignal&) = delete;
    SwallowedSignal& operator=(const SwallowedSignal&) = delete;
    ~SwallowedSignal() { (void)std::signal(number_, previous_); }

private:
    int number_;
    sighandler_t previous_;
};

} // namespace

CommandResult run_command(std::vector<std::string> command)
{
    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (std::string& argument : command)
        arguments.push_back(argument.data());
    arguments.push_back(nullptr);

    const SwallowedSignal interrupt{SIGINT};
    const SwallowedSignal quit{SIGQUIT};
    // If it came to us ignored, there would be no status to wait for.
    const SwallowedSignal child_ended{SIGCHLD};
    pid_t child = 0;
    if (const int error = posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ)) {
        fmt::print(stderr, "rdmactl: cannot run {}: {}\n", printable(command[0]),
                   std::generic_category().message(error));
        return {error == ENOENT ? 127 : 126, false};
    }
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
        throw std::system_error(errno, std::generic_category(), "cannot wait for the command");
    return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), true};
}

} // namespace rdmad::client
