#include "bus/calls.hpp"

#include <fmt/core.h>

namespace rdmad::bus {
namespace {

constexpr size_t max_pending_per_sender = 128;
constexpr size_t max_senders_with_pending = 256;
constexpr size_t max_text_length = 256;

const char* error_name(std::errc code)
{
    switch (code) {
    case std::errc::invalid_argument: return errors::invalid_args;
    case std::errc::no_such_device: return errors::unknown_object;
    case std::errc::not_supported: return errors::not_supported;
    case std::errc::operation_not_permitted: return errors::access_denied;
    case std::errc::timed_out: return errors::timeout;
    default: return errors::failed;
    }
}

} // namespace

sdbus::Error make_error(const char* name, const std::string& message)
{
    return sdbus::Error{compat::ErrorName{name}, message};
}

void check_count(size_t count, size_t limit, const char* what)
{
    if (count > limit)
        throw make_error(errors::limits_exceeded, fmt::format("More than {} {}", limit, what));
}

void check_length(const std::string& text)
{
    check_count(text.size(), max_text_length, "bytes in a name");
}

PendingCall::PendingCall(sdbus::MethodCall call, std::shared_ptr<Tally> tally)
    : call_(std::move(call)), sender_(call_.getSender()), tally_(std::move(tally))
{
    const auto known = tally_->find(sender_);
    if (known == tally_->end())
        check_count(tally_->size() + 1, max_senders_with_pending, "clients are waiting for answers");
    else
        check_count(known->second + 1, max_pending_per_sender,
                    "calls of this client are waiting for answers");
    ++(*tally_)[sender_];
}

PendingCall::~PendingCall()
{
    if (--(*tally_)[sender_] == 0)
        tally_->erase(sender_);
}

void PendingCall::reply(const std::function<void(sdbus::Message&)>& write) const
{
    if (call_.doesntExpectReply())
        return;
    auto message = call_.createReply();
    if (write)
        write(message);
    message.send();
}

void PendingCall::fail(const sdbus::Error& error) const
{
    if (!call_.doesntExpectReply())
        call_.createErrorReply(error).send();
}

void PendingCall::fail(const Failure& failure) const
{
    fail(make_error(error_name(failure.code), failure.message));
}

Reply<Done> answer(Call call)
{
    return answer<Done>(std::move(call), [](sdbus::Message&, Done) {});
}

Call Calls::defer(const sdbus::IObject& object) const
{
    return std::make_shared<const PendingCall>(compat::current_call(object), tally_);
}

} // namespace rdmad::bus
