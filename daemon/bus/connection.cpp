#include "bus/connection.hpp"

#include <fmt/core.h>

namespace rdmad::bus {
namespace {

// So that a flood of calls cannot starve netlink.
constexpr int max_messages_per_turn = 16;

const char* name_of(BusKind kind)
{
    return kind == BusKind::system ? "system" : "session";
}

// sdbus-c++ words it as "Failed to do something (the cause)".
std::string cause_of(const sdbus::Error& error)
{
    const std::string& message = error.getMessage();
    const size_t open = message.find('(');
    return open != std::string::npos && message.ends_with(')')
               ? message.substr(open + 1, message.size() - open - 2)
               : message;
}

template <typename Action>
auto explained(const char* problem, BusKind kind, Action action)
{
    try {
        return action();
    } catch (const sdbus::Error& error) {
        throw std::runtime_error(fmt::format("{} the {} bus: {}", problem, name_of(kind), cause_of(error)));
    }
}

} // namespace

Connection::Connection(EventLoop& loop, BusKind kind)
    : kind_(kind),
      connection_(explained("Cannot connect to", kind,
                            [kind] {
                                return kind == BusKind::system ? sdbus::createSystemBusConnection()
                                                               : sdbus::createSessionBusConnection();
                            })),
      watch_(loop, connection_->getEventLoopPollData().fd, [this] { process(); }),
      timer_(loop, [this] { process(); })
{
    watch_.before_each_wait([this] { prepare(); });
}

void Connection::request_name(const char* name)
{
    try {
        connection_->requestName(compat::ServiceName{name});
    } catch (const sdbus::Error& error) {
        const bool taken = error.getName() == "org.freedesktop.DBus.Error.FileExists";
        throw std::runtime_error(
            taken ? fmt::format("The name {} is already owned on the {} bus; is another rdmad running?", name,
                                name_of(kind_))
                  : fmt::format("Cannot own the name {} on the {} bus: {}", name, name_of(kind_),
                                cause_of(error)));
    }
}

// Asking before each wait also makes the eventFd of 2.x needless: it only says that this has changed.
void Connection::prepare()
{
    const auto data = explained("Lost", kind_, [&] { return connection_->getEventLoopPollData(); });
    watch_.set_events(static_cast<uint32_t>(data.events));
    const uint64_t deadline = compat::deadline_usec(data);
    timer_.set(deadline == UINT64_MAX ? never : Time{Duration{deadline}});
}

void Connection::process()
{
    explained("Lost", kind_, [&] {
        for (int count = 0; count < max_messages_per_turn && compat::process_one(*connection_);)
            ++count;
    });
}

} // namespace rdmad::bus
