#pragma once

#include "bus/sdbus_compat.hpp"
#include "model/controller.hpp"

namespace rdmad::bus {

namespace errors {
inline constexpr const char* access_denied = "org.freedesktop.DBus.Error.AccessDenied";
inline constexpr const char* failed = "org.freedesktop.DBus.Error.Failed";
inline constexpr const char* invalid_args = "org.freedesktop.DBus.Error.InvalidArgs";
inline constexpr const char* limits_exceeded = "org.freedesktop.DBus.Error.LimitsExceeded";
inline constexpr const char* not_supported = "org.freedesktop.DBus.Error.NotSupported";
inline constexpr const char* timeout = "org.freedesktop.DBus.Error.Timeout";
inline constexpr const char* unknown_object = "org.freedesktop.DBus.Error.UnknownObject";
} // namespace errors

sdbus::Error make_error(const char* name, const std::string& message);
// These throw LimitsExceeded.
void check_count(size_t count, size_t limit, const char* what);
void check_length(const std::string& text);

// A method call that is answered later. It counts against its sender's limit for as long as it lives.
class PendingCall {
public:
    using Tally = std::map<std::string, size_t>;

    PendingCall(sdbus::MethodCall call, std::shared_ptr<Tally> tally);
    PendingCall(const PendingCall&) = delete;
    PendingCall& operator=(const PendingCall&) = delete;
    ~PendingCall();

    const std::string& sender() const { return sender_; }
    void reply(const std::function<void(sdbus::Message&)>& write = {}) const;
    void fail(const sdbus::Error& error) const;
    void fail(const Failure& failure) const;

private:
    sdbus::MethodCall call_;
    std::string sender_;
    std::shared_ptr<Tally> tally_;
};

using Call = std::shared_ptr<const PendingCall>;

// Answers `call` with what `write` makes of the result, or with the failure.
template <typename T, typename Writer>
Reply<T> answer(Call call, Writer write)
{
    return [call = std::move(call), write](const std::variant<T, Failure>& outcome) {
        if (const auto* failure = std::get_if<Failure>(&outcome))
            call->fail(*failure);
        else
            call->reply([&](sdbus::Message& message) { write(message, std::get<T>(outcome)); });
    };
}

Reply<Done> answer(Call call);

class Calls {
public:
    // Takes over the call that `object` is handling. Throws LimitsExceeded if too many wait already.
    Call defer(const sdbus::IObject& object) const;

private:
    std::shared_ptr<PendingCall::Tally> tally_ = std::make_shared<PendingCall::Tally>();
};

} // namespace rdmad::bus
