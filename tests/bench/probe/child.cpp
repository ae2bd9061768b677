#include "child.hpp"

#include "base/handle.hpp"
#include "system.hpp"

#include <csignal>
#include <stdexcept>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

namespace rdmad::probe {

Child::Child(Command command, int output) : name_(command.at(0))
{
    std::vector<char*> arguments;
    for (auto& word : command)
        arguments.push_back(word.data());
    arguments.push_back(nullptr);

    posix_spawn_file_actions_t storage;
    posix_spawn_file_actions_init(&storage);
    const Handle<posix_spawn_file_actions_t, posix_spawn_file_actions_destroy> actions(&storage);
    if (output < 0)
        posix_spawn_file_actions_addopen(actions.get(), STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    else
        posix_spawn_file_actions_adddup2(actions.get(), output, STDOUT_FILENO);

    if (const int error =
            posix_spawnp(&pid_, name_.c_str(), actions.get(), nullptr, arguments.data(), environ))
        throw std::system_error(error, std::generic_category(), name_);
}

Child::~Child()
{
    if (pid_ == 0)
        return;
    ::kill(pid_, SIGTERM);
    ::waitpid(pid_, nullptr, 0);
}

void Child::wait()
{
    int status = 0;
    checked(::waitpid(std::exchange(pid_, 0), &status, 0), name_);
    if (status != 0)
        throw std::runtime_error(name_ + " failed");
}

} // namespace rdmad::probe
