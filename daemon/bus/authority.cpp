#include "bus/authority.hpp"

#include <fmt/core.h>

namespace rdmad::bus {
namespace {

using Details = std::map<std::string, std::string>;

// sdbus-c++ does not say whether the caller would put up with a password prompt.
constexpr uint32_t no_interaction = 0;

std::unique_ptr<sdbus::IProxy> make_proxy(Connection& connection, const char* service, const char* path)
{
    return sdbus::createProxy(connection.get(), compat::ServiceName{service}, sdbus::ObjectPath{path});
}

void deny(const Call& call, const char* action)
{
    call->fail(make_error(errors::access_denied,
                          fmt::format("Access denied: this needs root or the polkit action {}", action)));
}

} // namespace

Authority::Authority(Connection& connection)
    : trusts_own_user_(connection.kind() == BusKind::session),
      bus_(make_proxy(connection, "org.freedesktop.DBus", "/org/freedesktop/DBus")),
      polkit_(make_proxy(connection, "org.freedesktop.PolicyKit1", "/org/freedesktop/PolicyKit1/Authority"))
{
}

void Authority::check(const Call& call, const char* action, const std::function<void()>& allowed)
{
    bus_->callMethodAsync("GetConnectionUnixUser")
        .onInterface("org.freedesktop.DBus")
        .withArguments(call->sender())
        .uponReplyInvoke([this, call, action, allowed](compat::CallError error, uint32_t uid) {
            if (error)
                deny(call, action);
            else if (uid == 0 || (trusts_own_user_ && uid == geteuid()))
                allowed();
            else
                ask_polkit(call, action, allowed);
        });
}

void Authority::ask_polkit(const Call& call, const char* action, const std::function<void()>& allowed)
{
    using Subject = sdbus::Struct<std::string, std::map<std::string, sdbus::Variant>>;
    const Subject subject{std::string{"system-bus-name"},
                          std::map<std::string, sdbus::Variant>{{"name", sdbus::Variant{call->sender()}}}};
    polkit_->callMethodAsync("CheckAuthorization")
        .onInterface("org.freedesktop.PolicyKit1.Authority")
        .withArguments(subject, std::string{action}, Details{}, no_interaction, std::string{})
        .uponReplyInvoke(
            [call, action, allowed](compat::CallError error, sdbus::Struct<bool, bool, Details> result) {
                if (!error && std::get<0>(result))
                    allowed();
                else
                    deny(call, action);
            });
}

} // namespace rdmad::bus
