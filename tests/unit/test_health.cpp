#include "catch.hpp"
#include "examples.hpp"
#include "model/health.hpp"

using namespace rdmad;
using namespace rdmad::examples;

namespace {

struct Scene {
    DeviceInfo device{.name = "mlx5_0", .identity = {.protocol = Protocol::ib}};
    Port port = infiniband_port();
    PortPast past;
    HealthPolicy policy;
    Time time{1h};
    Time valid_until;

    // The level, then the code of each reason.
    std::string after(Duration span = {})
    {
        time += span;
        past.observe(port, policy, time);
        const Verdict verdict = judge_port(device, port, past, policy, time);
        valid_until = verdict.valid_until;
        std::string text = name_of(verdict.health.level);
        for (const Finding& reason : verdict.health.reasons)
            text += fmt::format(" {}", reason.code);
        return text;
    }
};

} // namespace

TEST_CASE_METHOD(Scene, "a port that was never up is unused, unless it is expected")
{
    port.status.state = PortState::down;
    CHECK(after(24h) == "unused");
    port.expected = true;
    CHECK(after() == "critical port-down");
}

TEST_CASE_METHOD(Scene, "going down is critical, and a warning for a stated time afterwards")
{
    CHECK(after() == "ok");
    CHECK(valid_until == never);
    port.status.state = PortState::down;
    port.link_downs = 1;
    CHECK(after(1s) == "critical port-down");
    port.status.state = PortState::active;
    CHECK(after(1h) == "warning went-down");
    CHECK(valid_until == time + policy.warning_hold);
    CHECK(after(policy.warning_hold) == "ok");
}

TEST_CASE_METHOD(Scene, "three downs in an hour are flapping")
{
    port.link_downs = 2;
    CHECK(after() == "warning went-down");
    port.link_downs = 3;
    CHECK(after(30min) == "warning flapping went-down");
    CHECK(after(30min) == "ok");
}

TEST_CASE_METHOD(Scene, "INIT is a fault only once it lasts")
{
    port.status.state = PortState::init;
    CHECK(after() == "unused");
    CHECK(after(policy.init_timeout) == "warning stuck-in-init");
}

TEST_CASE_METHOD(Scene, "rate and width are held to the past and to the settings")
{
    CHECK(after() == "ok");
    port.status.rate = Rate{200000, 2, Speed::ndr};
    CHECK(after() == "warning rate-degraded width-degraded");
    policy.expected_mbps = 400000;
    CHECK(after() == "critical rate-degraded width-degraded");
}

TEST_CASE_METHOD(Scene, "errors count against a limit over time")
{
    const auto errors = [&](const char* counter, uint64_t increase, Duration later) {
        past.observe_errors({{counter, increase}}, 10s, policy, time + later);
        return after(later);
    };
    CHECK(errors("port_rcv_errors", 100, 10s) == "ok");
    CHECK(errors("symbol_error", 100, 10s) == "ok");
    CHECK(errors("symbol_error", 100, 1h) == "ok");
    CHECK(errors("symbol_error", 21, 59min) == "warning errors-rising");
    CHECK(after(policy.warning_hold) == "ok");
}

TEST_CASE_METHOD(Scene, "IPoIB that nobody brought up is no fault")
{
    port.stack.netdev = Netdev{NetdevIndex{3}, "ib0"};
    after();
    CHECK(after(1h) == "ok");
    port.stack.admin_up = true;
    CHECK(after() == "ok");
    CHECK(after(policy.settle_time) == "warning ipoib-down");
}

TEST_CASE_METHOD(Scene, "a bond member that goes down costs redundancy, not the link")
{
    port = roce_port();
    port.stack.bond = Bond{bond0, {"eth0", "eth1", "eth2"}, 3, "eth1"};
    CHECK(after() == "ok");
    port.status.state = PortState::down;
    port.stack.running = false;
    port.stack.bond->members_up = GENERATE(1U, 2U);
    after();
    CHECK(after(policy.settle_time) == "warning bond-degraded");
}

TEST_CASE_METHOD(Scene, "a representor comes and goes without fault")
{
    device.identity.protocol = Protocol::unknown;
    port = roce_port();
    CHECK(after() == "ok");
    port.status.state = PortState::down;
    port.link_downs = 1;
    CHECK(after() == "unused");
}

TEST_CASE_METHOD(Scene, "a slow PCIe link is a fault of the physical function only")
{
    device.identity.pcie = {16000, 32000, 16, 16};
    CHECK(after() == "warning pcie-degraded");
    device.identity.physical_function_address = "0000:01:00.0";
    CHECK(after() == "ok");
}

TEST_CASE("a device that hangs before its ports are known is a fault of the host")
{
    Host host;
    host.devices[DeviceIndex{0}].info.stale_since = Time{1h};
    HostJudge judge;
    for (const auto& [index, device] : host.devices)
        judge.review(device);
    judge.review_names(host);
    const Health health = judge.verdict();
    REQUIRE(health.reasons.size() == 1);
    CHECK(health.level == HealthLevel::critical);
    CHECK_FALSE(is_of_a_port(health.reasons.front()));
}
