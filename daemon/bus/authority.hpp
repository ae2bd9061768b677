#pragma once

#include "bus/calls.hpp"
#include "bus/connection.hpp"

namespace rdmad::bus {

namespace actions {
inline constexpr const char* refresh = "org.rdmad.Rdma1.refresh";
inline constexpr const char* reload = "org.rdmad.Rdma1.reload";
inline constexpr const char* configure_counters = "org.rdmad.Rdma1.configure-counters";
} // namespace actions

// The one check for whatever changes the host or the daemon. Root passes, and on a session bus so does
// the daemon's own user. Anyone else needs a yes from polkit.
class Authority {
public:
    explicit Authority(Connection& connection);

    // Calls `allowed`, or answers the call with AccessDenied.
    void check(const Call& call, const char* action, const std::function<void()>& allowed);

private:
    void ask_polkit(const Call& call, const char* action, const std::function<void()>& allowed);

    bool trusts_own_user_;
    std::unique_ptr<sdbus::IProxy> bus_;
    std::unique_ptr<sdbus::IProxy> polkit_;
};

} // namespace rdmad::bus
