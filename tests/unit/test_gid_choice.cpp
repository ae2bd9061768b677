#include "catch.hpp"
#include "examples.hpp"
#include "model/gid_choice.hpp"

using namespace rdmad;
using namespace rdmad::examples;

namespace {

constexpr GidType v1 = GidType::roce_v1;
constexpr GidType v2 = GidType::roce_v2;

GidTable after_defaults(GidTable rest)
{
    rest.insert(rest.begin(), {gid(0, "fe80::1", v1), gid(1, "fe80::1", v2)});
    return rest;
}

// "OURS NCCL UCX", then the code of each warning.
std::string choices(const Port& port, const GidFilter& filter = {})
{
    const GidChoice choice = explain_gid_choice(port, filter);
    std::string text = fmt::format("{} {} {}", choice.entry ? static_cast<int>(choice.entry->index) : -1,
                                   choice.nccl_index, choice.ucx_index);
    for (const Finding& warning : choice.warnings)
        text += fmt::format(" {}", warning.code);
    return text;
}

} // namespace

TEST_CASE("our choice beside NCCL's and UCX's")
{
    CHECK(choices(roce_port(after_defaults({gid(2, "10.0.0.1", v1), gid(3, "10.0.0.1", v2)}))) == "3 3 3");
    CHECK(choices(roce_port(after_defaults({}))) == "1 0 1 nccl-differs");
    CHECK(choices(roce_port(after_defaults({gid(2, "fd00::1", v1), gid(3, "fd00::1", v2)}))) ==
          "3 0 3 nccl-differs");
    CHECK(choices(roce_port({gid(0, "fe80::1", v2), gid(1, "10.0.0.1", v2)})) == "1 1 1");
    CHECK(choices(roce_port({gid(6, "10.0.0.1", v1), gid(7, "10.0.0.1", v2), gid(8, "fe80::1", v1),
                             gid(9, "fe80::1", v2)})) == "7 7 7");
    CHECK(choices(roce_port(after_defaults({gid(2, "10.0.0.1", v1)}))) == "2 2 1 ucx-differs");
    CHECK(choices(roce_port()) == "-1 0 0");
}

TEST_CASE("the bond goes before an overlay with the same address")
{
    Port port = roce_port(after_defaults({gid(2, "10.0.0.1", v1, vxlan0), gid(3, "10.0.0.1", v2, vxlan0),
                                          gid(4, "10.0.0.1", v1, bond0), gid(5, "10.0.0.1", v2, bond0)}));
    port.stack.bond = Bond{.netdev = bond0};
    CHECK(choices(port) == "5 3 3 nccl-differs ucx-differs");
    CHECK(choices(port, {.netdev = "vxlan0"}) == "3 3 3");
}

TEST_CASE("filters")
{
    const Port port = roce_port(after_defaults(
        {gid(3, "10.0.0.1", v2), gid(4, "10.1.0.1", v1), gid(5, "10.1.0.1", v2), gid(6, "fd00::1", v2)}));
    CHECK(best_gid(port, {.subnet = Subnet::parse("10.1.0.0/16")})->index == 5);
    CHECK(best_gid(port, {.subnet = Subnet::parse("fd00::/8")})->index == 6);
    CHECK(best_gid(port, {.subnet = Subnet::parse("::/0")})->index == 6);
    CHECK(best_gid(port, {.ipv4 = false})->index == 6);
    CHECK(best_gid(port, {.type = v1})->index == 4);
    CHECK(best_gid(port, {.netdev = "eth7"}) == nullptr);
    for (const char* bad : {"", "10.0.0.0/33", "10.0.0/8", "::/129", "10.0.0.0/"})
        CHECK_FALSE(Subnet::parse(bad));
}

TEST_CASE("a RoCE port is ready once it has a routable GID of this namespace")
{
    Port port = roce_port(after_defaults({gid(2, "169.254.1.1", v2), gid(3, "10.0.0.1", v2)}));
    CHECK(is_ready(port, false));
    port.gids.back().foreign = true;
    CHECK_FALSE(is_ready(port, false));
    CHECK(is_ready(port, true));
    port.status.state = PortState::down;
    CHECK_FALSE(is_ready(port, true));
}
