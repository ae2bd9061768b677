#pragma once

// Each verb is a function of its options that gives the exit status, in a file of its name.

#include "proxy/bus.hpp"
#include "proxy/records.hpp"

#include <array>

namespace rdmad::client {

struct Invocation {
    BusKind bus = BusKind::system;
    bool json = false;
    // The ports or devices on the command line, spelled as the daemon would.
    std::vector<std::string> names;
};

struct Repetition {
    Duration interval = 1s;
    // 0 is without end.
    unsigned count = 0;

    // Just below the interval: each sample is a new one, yet clients of the same pace share their reads.
    Duration max_age() const { return interval * 9 / 10; }
};

struct GidOptions {
    GidFilter filter;
    bool explain = false;
};

struct CountersOptions {
    bool errors = false;
    bool watch = false;
    Repetition repetition;
    bool optional = false;
    std::vector<std::string> enable, disable;
    bool qp = false;
    std::vector<std::string> qp_mode;
    std::vector<std::string> command;
    std::string output;
};

enum class TopOrder : uint8_t { name, traffic, errors, health };
inline constexpr std::array<std::string_view, 4> top_order_names{"name", "traffic", "errors", "health"};

struct TopOptions {
    Repetition repetition;
    TopOrder order = TopOrder::name;
};

struct MonitorOptions {
    bool timestamps = false;
    std::optional<uint64_t> after;
};

struct HistoryOptions {
    std::string since;
};

struct WaitOptions {
    bool expected = false;
    unsigned count = 0;
    std::string family;
    std::optional<Duration> timeout;
};

struct CheckOptions {
    unsigned count = 0;
    std::optional<double> rate_gbps;
    std::string link_layer, firmware;
    std::optional<uint32_t> mtu;
};

// The exit statuses of Nagios plugins.
enum class CheckStatus : uint8_t { ok, warning, critical, unknown };

int list(const Invocation& invocation);
int show(const Invocation& invocation);
int gids(const Invocation& invocation);
int gid(const Invocation& invocation, const GidOptions& options);
int counters(const Invocation& invocation, const CountersOptions& options);
int resources(const Invocation& invocation);
int top(const Invocation& invocation, const TopOptions& options);
int monitor(const Invocation& invocation, const MonitorOptions& options);
int history(const Invocation& invocation, const HistoryOptions& options);
int wait(const Invocation& invocation, const WaitOptions& options);
int check(const Invocation& invocation, const CheckOptions& options);

} // namespace rdmad::client
