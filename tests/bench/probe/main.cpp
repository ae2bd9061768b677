// The stopwatch of the benchmark. In an emulated guest, Python's overhead would drown what it measures.

#include "delay.hpp"
#include "requests.hpp"
#include "scrape.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

namespace rdmad::probe {
namespace {

struct Options {
    Schedule schedule;
    Command command;
    std::string port;
    std::vector<unsigned> phases_ms;
    unsigned max_age_ms = 0;
    uint16_t tcp_port = 0;
    std::string age_metric;
    Stimulus stimulus;
    std::string source;
    std::string sign;
};

void add_requests(CLI::App& app, Options& options)
{
    const auto add = [&](const char* name, const char* description, auto measure, auto& subject) {
        auto* verb = app.add_subcommand(name, description);
        verb->add_option("subject", subject)->required();
        verb->callback([&options, &subject, measure] { measure(options.schedule, subject); });
    };
    add("run", "Run a command", time_command, options.command);
    add("start", "Start the daemon", time_daemon_start, options.command);
    add("state", "Get a port's properties", time_port_state, options.port);
    add("gid", "Call SelectGid on a port", time_gid_choice, options.port);
    add("counters", "Read a port's counters afresh", time_port_counters, options.port);
    app.add_subcommand("inventory", "Call GetManagedObjects")->callback([&] {
        time_inventory(options.schedule);
    });
}

void add_clients(CLI::App& app, Options& options)
{
    auto* verb = app.add_subcommand("clients", "Read all counters each second, from several connections");
    verb->add_option("--max-age-ms", options.max_age_ms);
    verb->add_option("phases-ms", options.phases_ms)->required();
    verb->callback(
        [&] { read_counters_each_second(options.schedule, options.phases_ms, options.max_age_ms); });
}

void add_scrape(CLI::App& app, Options& options)
{
    auto* verb = app.add_subcommand("scrape", "Fetch /metrics from loopback");
    verb->add_option("--age-metric", options.age_metric);
    verb->add_option("port", options.tcp_port)->required();
    verb->callback([&] { time_scrapes(options.schedule, options.tcp_port, options.age_metric); });
}

void add_delay(CLI::App& app, Options& options)
{
    auto* verb = app.add_subcommand("delay", "Compare when the kernel and the daemon tell of a change");
    verb->add_option("--file", options.stimulus.file)->required();
    verb->add_option("--change", options.stimulus.changes)->required()->allow_extra_args(false);
    verb->add_option("--undo", options.stimulus.undo);
    verb->add_option("--source", options.source)->required();
    verb->add_option("--sign", options.sign, "A signal, or text in the command's output")->required();
    verb->add_option("command", options.command);
    verb->callback([&] {
        const auto kernel = kernel_witness(options.source);
        const auto client = options.command.empty() ? bus_witness(options.sign)
                                                    : output_witness(options.command, options.sign);
        time_delays(options.schedule, options.stimulus, *kernel, *client);
    });
}

int run(int argc, char** argv)
{
    Options options;
    CLI::App app("Times rdmad and its peers, and prints lines of LABEL VALUE");
    app.add_option("--rounds", options.schedule.rounds);
    app.add_option("--pause-ms", options.schedule.pause_ms);
    app.require_subcommand(1);
    add_requests(app, options);
    add_clients(app, options);
    add_scrape(app, options);
    add_delay(app, options);
    CLI11_PARSE(app, argc, argv)
    return 0;
}

} // namespace
} // namespace rdmad::probe

int main(int argc, char** argv)
{
    try {
        return rdmad::probe::run(argc, argv);
    } catch (const std::exception& error) {
        fmt::print(stderr, "bench-probe: {}\n", error.what());
        return 1;
    }
}
