#include "options.hpp"

#include "base/text.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/core.h>

namespace rdmad {

std::variant<Options, int> parse_options(int argc, char** argv)
{
    constexpr int bad_usage = 2;
    Options options;
    std::string bus = "system";
    std::string config;
    std::string sysfs_root;

    CLI::App app{"Publishes this host's RDMA devices, ports, GIDs and counters on D-Bus.", "rdmad"};
    app.set_version_flag("--version", "rdmad " RDMAD_VERSION);
    app.add_option("--bus", bus, "The bus to serve (default: system)")
        ->check(CLI::IsMember({"system", "session"}));
    const auto* has_config =
        app.add_option("--config", config, "The settings (default: " RDMAD_CONFIG_FILE ")")
            ->type_name("FILE");
    app.add_flag("--check-config", options.check_config, "Check the settings and exit");
    const auto* has_root =
        app.add_option("--sysfs-root", sysfs_root, "Serve this copy of /sys instead of the kernel")
            ->type_name("DIR");
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        fmt::print(stderr, "rdmad: {}\n", printable(error.what()));
        return bad_usage;
    }

    options.session_bus = bus == "session";
    if (*has_config)
        options.config = config;
    if (*has_root)
        options.sysfs_root = sysfs_root;
    return options;
}

} // namespace rdmad
