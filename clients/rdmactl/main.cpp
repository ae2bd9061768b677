#include "base/text.hpp"
#include "base/units.hpp"
#include "proxy/program.hpp"
#include "rdmactl/verbs.hpp"

#include <clocale>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/core.h>

namespace rdmad::client {
namespace {

constexpr Duration shortest_interval = 10ms;

// Both the raw bytes of a name and the escaped form that we print must find it.
std::string as_daemon_spells(const std::string& argument)
{
    return CLI::detail::find_and_replace(printable(argument), "\\x5cx", "\\x");
}

// The value of an option, read by one of our own parsers.
template <typename Target, typename Parse>
CLI::Option* add_parsed(CLI::App* app, const std::string& name, Target& target, Parse parse,
                        const char* wanted, const std::string& help)
{
    const auto assign = [&target, parse, name, wanted](const std::string& text) {
        const auto value = parse(text);
        if (!value)
            throw CLI::ValidationError{name, fmt::format("'{}' is not {}", text, wanted)};
        target = *value;
    };
    return app->add_option_function<std::string>(name, assign, help);
}

template <typename Target>
CLI::Option* add_count(CLI::App* app, const std::string& name, Target& target, const std::string& help)
{
    const auto parse = [](std::string_view text) {
        const auto count = parse_number<uint32_t>(text);
        return count > 0U ? count : std::nullopt;
    };
    return add_parsed(app, name, target, parse, "a whole number above 0", help)->type_name("N");
}

CLI::Option* add_text(CLI::App* app, const std::string& name, auto& target, const std::string& help)
{
    return app->add_option(name, target, help)->transform(as_daemon_spells);
}

void add_choice(CLI::App* app, const std::string& name, std::string& target,
                const std::vector<std::string>& choices, const std::string& help)
{
    app->add_option(name, target, help)->transform(CLI::IsMember(choices, CLI::ignore_case));
}

void add_list(CLI::Option* option, const char* type_name)
{
    option->delimiter(',')->allow_extra_args(false)->type_name(type_name);
}

std::array<CLI::Option*, 2> add_repetition(CLI::App* verb, Repetition& repetition)
{
    const auto parse = [](std::string_view text) {
        const auto interval = parse_duration(text);
        return interval >= shortest_interval ? interval : std::nullopt;
    };
    return {add_parsed(verb, "--interval", repetition.interval, parse, "a duration of 10ms or more",
                       "The time between samples (1s)")
                ->type_name("DURATION"),
            add_count(verb, "--iterations", repetition.count, "Stop after this many reports")};
}

void add_options(CLI::App* verb, GidOptions& options)
{
    add_choice(verb, "--family", options.filter.family, {"ipv4", "ipv6"}, "Only this address family");
    add_choice(verb, "--type", options.filter.type, {"ib", "roce-v1", "roce-v2", "iwarp"}, "Only this type");
    add_text(verb, "--netdev", options.filter.netdev, "Only the addresses of this netdev");
    add_text(verb, "--subnet", options.filter.subnet, "Only addresses in this subnet")->type_name("CIDR");
    verb->add_flag("--explain", options.explain, "Say why, and what NCCL and UCX would pick");
}

void add_options(CLI::App* verb, CountersOptions& options)
{
    verb->add_flag("--errors", options.errors, "Only error counters");
    CLI::Option* watch = verb->add_flag("--watch", options.watch, "Keep printing what changed");
    for (CLI::Option* option : add_repetition(verb, options.repetition))
        option->needs(watch);
    verb->add_flag("--optional", options.optional, "List the optional counters");
    add_list(add_text(verb, "--enable", options.enable, "Enable optional counters"), "NAME,...");
    add_list(add_text(verb, "--disable", options.disable, "Disable optional counters"), "NAME,...");
    verb->add_flag("--qp", options.qp, "List the per-QP counter sets");
    add_list(verb->add_option("--qp-mode", options.qp_mode, "Group new QPs into counter sets")
                 ->check(CLI::IsMember({"type", "pid", "off"})),
             "LIST");
    verb->add_option("--output", options.output, "Write the report on a command here")->type_name("FILE");
    verb->footer("After --, a command: run it, and print what changed meanwhile to standard error.");
}

void add_options(CLI::App* verb, TopOptions& options)
{
    add_repetition(verb, options.repetition);
    const auto parse = [](std::string_view text) -> std::optional<TopOrder> {
        const auto* found = std::ranges::find(top_order_names, text);
        if (found == top_order_names.end())
            return std::nullopt;
        return static_cast<TopOrder>(found - top_order_names.begin());
    };
    add_parsed(verb, "--sort", options.order, parse, "name, traffic, errors or health",
               "By name, traffic, errors or health");
}

void add_options(CLI::App* verb, MonitorOptions& options)
{
    verb->add_flag("--timestamps", options.timestamps, "Start each line with the time");
    const auto parse = [](std::string_view text) { return parse_number<uint64_t>(text); };
    add_parsed(verb, "--after", options.after, parse, "a sequence number",
               "Start after this event of the history; 0 for all")
        ->type_name("SEQUENCE");
}

void add_options(CLI::App* verb, HistoryOptions& options)
{
    verb->add_option("--since", options.since, "A duration (10min) or a local time (2025-03-01 12:00)");
}

void add_options(CLI::App* verb, WaitOptions& options)
{
    verb->add_flag("--expected", options.expected, "The ports that the daemon's settings expect");
    add_count(verb, "--count", options.count, "This many ports are enough");
    add_choice(verb, "--family", options.family, {"ipv4", "ipv6"}, "Also wait for a GID of this family");
    add_parsed(verb, "--timeout", options.timeout, parse_duration, "a duration", "Fail after this long")
        ->type_name("DURATION");
}

void add_options(CLI::App* verb, CheckOptions& options)
{
    const auto parse_rate = [](std::string_view text) {
        const auto rate = parse_decimal(text);
        return rate > 0.0 ? rate : std::nullopt;
    };
    add_count(verb, "--count", options.count, "At least this many active ports that meet the rest");
    add_parsed(verb, "--rate", options.rate_gbps, parse_rate, "a rate in Gb/s", "At least this rate")
        ->type_name("GBPS");
    add_choice(verb, "--link-layer", options.link_layer, {"infiniband", "ethernet"}, "This link layer");
    add_text(verb, "--firmware", options.firmware, "This firmware version");
    add_count(verb, "--mtu", options.mtu, "At least this RDMA MTU");
    verb->footer("Exit status: 0 fine, 1 warning, 2 critical, 3 unknown.");
}

class CommandLine {
public:
    CommandLine()
    {
        app_.set_version_flag("--version", "rdmactl " RDMAD_VERSION);
        app_.footer("A PORT is mlx5_0/1, a device, a PCI address or a netdev. See rdmactl(1).");
        app_.require_subcommand(0, 1);
        add_common_options(&app_);

        add_ports(add_verb("list", "List the ports (the default)", list));
        add_ports(add_verb("show", "Show devices and ports in detail", show));
        add_ports(add_verb("gids", "List the GID tables", gids));
        add_ports(add_verb("gid", "Print the GID index to use", gid, gid_))
            ->required()
            ->expected(1)
            ->allow_extra_args(false);
        add_ports(add_verb("counters", "Show or configure counters", counters, counters_));
        add_ports(add_verb("resources", "Show who holds QPs, CQs and MRs", resources));
        add_verb("top", "Show live traffic, errors and health", top, top_);
        add_verb("monitor", "Print events as they happen", monitor, monitor_);
        add_ports(add_verb("history", "Print past events", history, history_));
        add_ports(add_verb("wait", "Wait until ports are ready", wait, wait_));
        add_ports(add_verb("check", "Judge the ports, for a prolog or a health check", check, check_));
    }

    int run(std::vector<std::string> arguments)
    {
        take_command(arguments);
        std::ranges::reverse(arguments);
        try {
            app_.parse(arguments);
        } catch (const CLI::Success& request) {
            return app_.exit(request);
        } catch (const CLI::ParseError& error) {
            throw UsageError{as_daemon_spells(error.what())};
        }
        invocation_.bus = bus_ == "system" ? BusKind::system : BusKind::session;
        const auto chosen = app_.get_subcommands();
        return actions_.at(chosen.empty() ? "list" : chosen.front()->get_name())();
    }

    ErrorStatus error_status() const
    {
        constexpr int unknown = static_cast<int>(CheckStatus::unknown);
        return app_.got_subcommand("check") ? ErrorStatus{unknown, unknown} : ErrorStatus{};
    }

private:
    void add_common_options(CLI::App* app)
    {
        app->add_flag("--json", invocation_.json, "Print JSON");
        add_choice(app, "--bus", bus_, {"system", "session"}, "The bus that rdmad is on");
    }

    template <typename... Options>
    CLI::App* add_verb(const char* name, const char* help,
                       int (*action)(const Invocation&, const Options&...), Options&... options)
    {
        CLI::App* verb = app_.add_subcommand(name, help);
        add_common_options(verb);
        (add_options(verb, options), ...);
        actions_[name] = [&, action] { return action(invocation_, options...); };
        return verb;
    }

    CLI::Option* add_ports(CLI::App* verb)
    {
        return add_text(verb, "PORT", invocation_.names, "Which ports");
    }

    // CLI11 would take the command for more ports.
    void take_command(std::vector<std::string>& arguments)
    {
        const auto mark = std::ranges::find(arguments, "--");
        if (mark == arguments.end() || std::find(arguments.begin(), mark, "counters") == mark)
            return;
        counters_.command.assign(mark + 1, arguments.end());
        arguments.erase(mark, arguments.end());
        if (counters_.command.empty())
            throw UsageError{"a command must follow --"};
    }

    CLI::App app_{"Inspect the RDMA devices that rdmad publishes.", "rdmactl"};
    std::map<std::string, std::function<int()>> actions_;
    std::string bus_ = "system";
    Invocation invocation_;
    GidOptions gid_;
    CountersOptions counters_;
    TopOptions top_;
    MonitorOptions monitor_;
    HistoryOptions history_;
    WaitOptions wait_;
    CheckOptions check_;
};

} // namespace
} // namespace rdmad::client

int main(int argc, char** argv)
{
    using namespace rdmad::client;
    // For the width of text in tables, and for top's sparklines.
    (void)std::setlocale(LC_CTYPE, "");
    CommandLine command_line;
    return run_program(
        "rdmactl",
        [&] {
            return command_line.run({argv + 1, argv + argc});
        },
        [&] { return command_line.error_status(); });
}
