#include "base/text.hpp"
#include "base/units.hpp"
#include "catch.hpp"
#include "kernel/sysfs_text.hpp"

using namespace rdmad;
using namespace rdmad::kernel;

TEST_CASE("printable() escapes what the bus or a terminal would not take as text")
{
    CHECK(printable("mlx5_0 größe 日本 😀") == "mlx5_0 größe 日本 😀");
    CHECK(printable("a\xff\xfe") == "a\\xff\\xfe");
    CHECK(printable("\x1b[2J\n") == "\\x1b[2J\\x0a");
    CHECK(printable("\xc0\xaf") == "\\xc0\\xaf");          // overlong
    CHECK(printable("\xed\xa0\x80") == "\\xed\\xa0\\x80"); // surrogate
    CHECK(printable("\xef\xbf\xbf") == "\\xef\\xbf\\xbf"); // noncharacter
    CHECK(printable("\xc2\x9b") == "\\xc2\\x9b");          // C1 control
    CHECK(printable("\xe6\x97") == "\\xe6\\x97");          // cut short
    CHECK(printable("a\\xff") != printable("a\xff"));
}

TEST_CASE("time spans and sizes take their usual spellings")
{
    CHECK(parse_duration("500ms") == 500ms);
    CHECK(parse_duration("2 S") == 2s);
    CHECK(parse_duration("1.5min") == 90s);
    CHECK(parse_duration("3") == 3s);
    CHECK(parse_duration("365d") == 365 * 24h);
    CHECK(parse_duration("250us") == 250us);
    for (const char* bad : {"", "fast", "-1s", "1 parsec", "nan", "1e99", "1,5s"})
        CHECK_FALSE(parse_duration(bad));
    CHECK(format_duration(90s) == "90s");
    CHECK(format_duration(1h) == "1h");
    CHECK(parse_size("64K") == 65536U);
    CHECK_FALSE(parse_size("-1"));
}

TEST_CASE("rates of every width and speed")
{
    CHECK(parse_rate("2.5 Gb/sec (1X SDR)") == Rate{2500, 1, Speed::sdr});
    CHECK(parse_rate("10 Gb/sec (4X)") == Rate{10000, 4, Speed::sdr});
    CHECK(parse_rate("40 Gb/sec (4X FDR10)") == Rate{40000, 4, Speed::fdr10});
    CHECK(parse_rate("100 Gb/sec (2X HDR)") == Rate{100000, 2, Speed::hdr});
    CHECK(parse_rate("2400 Gb/sec (12X XDR)") == Rate{2400000, 12, Speed::xdr});
    CHECK(parse_rate("1600 Gb/sec (4X GDR)") == Rate{1600000, 4, Speed::unknown});
    CHECK_FALSE(parse_rate(""));
    CHECK_FALSE(parse_rate("-5 Gb/sec"));
}

TEST_CASE("other sysfs attributes")
{
    CHECK(parse_leading_number("4: ACTIVE") == 4U);
    CHECK(parse_leading_number("0x3a4") == 932U);
    CHECK_FALSE(parse_leading_number("N/A (no PMA)"));
    CHECK(parse_pcie_speed("16.0 GT/s PCIe") == 16000U);
    CHECK(parse_pcie_speed("8 GT/s") == 8000U);
    CHECK_FALSE(parse_pcie_speed("Unknown"));
    CHECK(parse_gid_type("IB/RoCE v1", LinkLayer::ethernet) == GidType::roce_v1);
    CHECK(parse_gid_type("IB/RoCE v1", LinkLayer::unknown) == GidType::ib);
    CHECK(is_pci_address("10000:82:00.1"));
    CHECK_FALSE(is_pci_address("mlx5_core.sf.2"));
}
