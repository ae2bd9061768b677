#include "base/text.hpp"
#include "exporter/http_server.hpp"
#include "exporter/listen_socket.hpp"
#include "exporter/scraper.hpp"
#include "proxy/program.hpp"

#include <csignal>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/core.h>
#include <systemd/sd-daemon.h>

namespace rdmad::client {
namespace {

// Below Prometheus's default of 10 s, so that it is told the reason.
constexpr Duration scrape_timeout = 8s;

void print_once(EventLoop& loop, Bus& bus, NodeMetrics node_metrics)
{
    Scraper scraper{bus,
                    node_metrics,
                    {.done =
                         [&](std::string_view page) {
                             fmt::print("{}", page);
                             loop.exit(EXIT_SUCCESS);
                         },
                     .failed = [](const BusError& error) { throw error; }}};
    scraper.start();
    loop.run();
}

void serve(EventLoop& loop, Bus& bus, NodeMetrics node_metrics, const std::string& address)
{
    // A scraper that hangs up must not end the service.
    (void)std::signal(SIGPIPE, SIG_IGN);
    const SignalWatch terminate{loop, SIGTERM, [&] { loop.exit(EXIT_SUCCESS); }};
    const SignalWatch interrupt{loop, SIGINT, [&] { loop.exit(EXIT_SUCCESS); }};

    FileDescriptor listener = listen_socket(address);
    const std::string bound = local_address(listener);
    std::optional<Scraper> scraper;
    HttpServer server{loop, std::move(listener), [&] { scraper->start(); }};
    scraper.emplace(
        bus, node_metrics,
        Scraper::Listener{.done = [&](std::string_view page) { server.answer(page); },
                          .failed = [&](const BusError& error) { server.answer_unavailable(error.what()); }});

    fmt::print(stderr, "Listening on {}\n", bound);
    loop.enable_watchdog();
    sd_notify(0, "READY=1");
    loop.run();
}

int run(int argc, char** argv)
{
    std::string bus_name = "system";
    std::string address = "127.0.0.1:9879";
    bool once = false;
    bool without_node_metrics = false;

    CLI::App app{"Export the RDMA devices that rdmad publishes as Prometheus metrics.", "rdmad-exporter"};
    app.set_version_flag("--version", "rdmad-exporter " RDMAD_VERSION);
    app.add_option("--bus", bus_name, "The bus that rdmad is on")
        ->check(CLI::IsMember({"system", "session"}));
    auto* listen =
        app.add_option("--listen", address, "Where to serve /metrics, unless systemd passes a socket")
            ->type_name("ADDRESS:PORT")
            ->capture_default_str();
    app.add_flag("--once", once, "Print the metrics and exit")->excludes(listen);
    app.add_flag("--no-node-metrics", without_node_metrics, "Leave node_infiniband_* to node_exporter");
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        throw UsageError{printable(error.what())};
    }

    EventLoop loop;
    Bus bus{bus_name == "system" ? BusKind::system : BusKind::session};
    bus.set_call_timeout(scrape_timeout);
    bus.attach(loop);
    const NodeMetrics node_metrics = without_node_metrics ? NodeMetrics::off : NodeMetrics::on;
    if (once)
        print_once(loop, bus, node_metrics);
    else
        serve(loop, bus, node_metrics, address);
    return EXIT_SUCCESS;
}

} // namespace
} // namespace rdmad::client

int main(int argc, char** argv)
{
    using namespace rdmad::client;
    return run_program("rdmad-exporter", [&] { return run(argc, argv); });
}
