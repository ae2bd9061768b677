#include "catch.hpp"
#include "config/settings_file.hpp"

#include <fstream>
#include <regex>

using namespace rdmad;

namespace {

Settings parse(std::string_view text)
{
    Settings settings;
    parse_settings(settings, text, "test.conf");
    return settings;
}

} // namespace

TEST_CASE("the shipped file shows the defaults")
{
    std::string uncommented;
    std::ifstream file{RDMAD_DEFAULT_CONFIG};
    for (std::string line; std::getline(file, line);)
        uncommented += std::regex_replace(line, std::regex{"^#(\\w+=)"}, "$1") + "\n";
    REQUIRE(uncommented.find("\nPollInterval=") != std::string::npos);
    CHECK(parse("[Health]\nErrorLimit=\n" + uncommented) == Settings{});
}

TEST_CASE("ordinary spellings mean the same")
{
    const Settings plain =
        parse("[Daemon]\nPollInterval=500ms\n[Ports]\nLinkLocalIsReady=yes\nExpected=a/1 b/2\n");
    CHECK(plain.poll_interval == 500ms);
    CHECK(plain.link_local_is_ready);
    CHECK(plain.expected_ports == std::vector<std::string>{"a/1", "b/2"});
    CHECK(parse("\xef\xbb\xbf[ daemon ]\r\n  pollinterval = 0.5 s # "
                "soon\r\n[PORTS]\r\n\tLinkLocalIsReady=True\r\n"
                "  Expected=\"a/1\"\r\n  Expected=b/2,") == plain);
}

TEST_CASE("a mistake is reported with file, line and key")
{
    CHECK_THROWS_WITH(parse("[Daemon]\n\nPolInterval=1s"), "test.conf:3: PolInterval: unknown setting");
    CHECK_THROWS_WITH(parse("Interval=1s"), "test.conf:1: Interval: belongs in the section [Counters]");
    CHECK_THROWS_WITH(parse("[Daemon]\nPollInterval=1ms"),
                      "test.conf:2: PollInterval: \"1ms\" is not at least 10ms");
    CHECK_THROWS_WITH(parse("[Daemon]\nPollInterval\n"), "test.conf:2: expected [Section] or Key=value");
    CHECK_THROWS_WITH(parse(std::string_view{"[\0D\0", 4}), "test.conf:1: this is not UTF-8 text");
    CHECK_THROWS_AS(parse("[Ports]\nExpected=" + std::string(300, 'x')), SettingsError);
}

TEST_CASE("error limits are changed, added and dropped one by one")
{
    const auto limits = parse("[Health]\nErrorLimit=symbol_error 1/s\nErrorLimit=out_of_buffer 5/2min\n"
                              "ErrorLimit=port_rcv_errors off\n")
                            .health.error_limits;
    CHECK(limits.at("symbol_error") == ErrorLimit{1, 1s});
    CHECK(limits.at("out_of_buffer") == ErrorLimit{5, 2min});
    CHECK_FALSE(limits.contains("port_rcv_errors"));
    CHECK(limits.contains("port_xmit_discards"));
}

TEST_CASE("exclusions match names, drivers and PCI addresses")
{
    const Exclusions exclusions{.names = {"mlx5_1?"}, .drivers = {"rxe"}, .pci_addresses = {"AF:00.*"}};
    CHECK(exclusions.cover("mlx5_12", {}));
    CHECK(exclusions.cover("x", {.driver = "rxe"}));
    CHECK(exclusions.cover("x", {.pci_address = "0000:af:00.1"}));
    CHECK_FALSE(exclusions.cover("mlx5_1", {"mlx5_core", "0001:af:00.1"}));
}
