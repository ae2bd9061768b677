#include "proxy/program.hpp"

#include <csignal>
#include <system_error>

#include <fmt/core.h>

namespace rdmad::client {

int run_program(const char* name, const std::function<int()>& body,
                const std::function<ErrorStatus()>& on_error)
{
    // systemd and some interpreters leave it ignored.
    (void)std::signal(SIGPIPE, SIG_DFL);
    try {
        const int status = body();
        flush(stdout);
        return status;
    } catch (const std::exception& error) {
        (void)std::fflush(stdout);
        (void)std::fputs(fmt::format("{}: {}\n", name, error.what()).c_str(), stderr);
        return dynamic_cast<const UsageError*>(&error) != nullptr ? on_error().usage : on_error().failure;
    }
}

void flush(FILE* stream)
{
    if (std::fflush(stream) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot write the output");
}

} // namespace rdmad::client
