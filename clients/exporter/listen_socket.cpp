#include "exporter/listen_socket.hpp"

#include "base/text.hpp"
#include "proxy/program.hpp"

#include <array>
#include <system_error>

#include <fcntl.h>
#include <fmt/core.h>
#include <netdb.h>
#include <sys/socket.h>
#include <systemd/sd-daemon.h>

namespace rdmad::client {
namespace {

using AddressList = Handle<addrinfo, freeaddrinfo>;

AddressList resolve(const std::string& address)
{
    const size_t colon = address.rfind(':');
    const std::string port = address.substr(colon + 1);
    if (colon == std::string::npos || !parse_number<uint16_t>(port))
        throw UsageError(fmt::format("--listen: '{}' is not ADDRESS:PORT", printable(address)));

    std::string host = address.substr(0, colon);
    if (host.starts_with('[') && host.ends_with(']'))
        host = host.substr(1, host.size() - 2);

    const addrinfo hints{.ai_flags = AI_PASSIVE | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (const int error = getaddrinfo(host.empty() ? nullptr : host.c_str(), port.c_str(), &hints, &found))
        throw std::runtime_error(
            fmt::format("cannot listen on {}: {}", printable(address), gai_strerror(error)));
    return AddressList{found};
}

FileDescriptor bind_to(const std::string& address)
{
    const AddressList found = resolve(address);
    FileDescriptor listener{socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)};
    const int on = 1;
    if (!listener || setsockopt(listener.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) < 0 ||
        bind(listener.get(), found->ai_addr, found->ai_addrlen) < 0 || listen(listener.get(), SOMAXCONN) < 0)
        throw std::system_error(errno, std::generic_category(), "cannot listen on " + printable(address));
    return listener;
}

} // namespace

FileDescriptor listen_socket(const std::string& address)
{
    const int passed = sd_listen_fds(1);
    if (passed == 0)
        return bind_to(address);
    if (passed != 1 || sd_is_socket(SD_LISTEN_FDS_START, AF_UNSPEC, SOCK_STREAM, 1) <= 0 ||
        fcntl(SD_LISTEN_FDS_START, F_SETFL, O_NONBLOCK) < 0)
        throw std::runtime_error("socket activation must pass exactly one listening stream socket");
    return FileDescriptor{SD_LISTEN_FDS_START};
}

std::string local_address(const FileDescriptor& socket)
{
    sockaddr_storage storage{};
    socklen_t length = sizeof storage;
    auto* address = reinterpret_cast<sockaddr*>(&storage);
    std::array<char, NI_MAXHOST> host{};
    std::array<char, NI_MAXSERV> port{};
    if (getsockname(socket.get(), address, &length) < 0 || storage.ss_family == AF_UNIX ||
        getnameinfo(address, length, host.data(), host.size(), port.data(), port.size(),
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0)
        return "the passed socket";
    return storage.ss_family == AF_INET6 ? fmt::format("[{}]:{}", host.data(), port.data())
                                         : fmt::format("{}:{}", host.data(), port.data());
}

} // namespace rdmad::client
