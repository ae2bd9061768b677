#pragma once

// All that differs between sdbus-c++ 1.x and 2.x. Its headers do not give their version, so meson does.

#include <sdbus-c++/sdbus-c++.h>

#include <optional>

namespace rdmad::bus::compat {

#if SDBUS_CPP_MAJOR >= 2

using ServiceName = sdbus::ServiceName;
using InterfaceName = sdbus::InterfaceName;
using PropertyName = sdbus::PropertyName;
using SignalName = sdbus::SignalName;
using ErrorName = sdbus::Error::Name;
using CallError = std::optional<sdbus::Error>;

inline bool process_one(sdbus::IConnection& connection)
{
    return connection.processPendingEvent();
}

inline uint64_t deadline_usec(const sdbus::IConnection::PollData& data)
{
    return data.timeout == std::chrono::microseconds::max() ? UINT64_MAX
                                                            : static_cast<uint64_t>(data.timeout.count());
}

inline sdbus::MethodCall current_call(const sdbus::IObject& object)
{
    sdbus::MethodCall call;
    static_cast<sdbus::Message&>(call) = object.getCurrentlyProcessedMessage();
    return call;
}

#else

using ServiceName = std::string;
using InterfaceName = std::string;
using PropertyName = std::string;
using SignalName = std::string;
using ErrorName = std::string;
using CallError = const sdbus::Error*;

inline bool process_one(sdbus::IConnection& connection)
{
    return connection.processPendingRequest();
}

inline uint64_t deadline_usec(const sdbus::IConnection::PollData& data)
{
    return data.timeout_usec;
}

inline sdbus::MethodCall current_call(const sdbus::IObject& object)
{
    // NOLINTNEXTLINE(*-static-cast-downcast): that is what it is inside a method
    return *static_cast<const sdbus::MethodCall*>(object.getCurrentlyProcessedMessage());
}

#endif

} // namespace rdmad::bus::compat
