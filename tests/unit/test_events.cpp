#include "catch.hpp"
#include "examples.hpp"
#include "model/diff.hpp"
#include "model/history.hpp"
#include "model/link_table.hpp"
#include "model/transitions.hpp"

using namespace rdmad;
using namespace rdmad::examples;

TEST_CASE("a renamed netdev gives one event, and no new GIDs")
{
    const Port before = roce_port({gid(1, "10.0.0.1", GidType::roce_v2)});
    Port after = before;
    after.stack.netdev->name = after.gids[0].netdev->name = "lan0";
    CHECK(kinds(diff({}, before, after)) == "netdev-renamed");
}

TEST_CASE("a flap that no read saw still gives events")
{
    const Events events = diff({}, roce_port(), roce_port(), 1);
    REQUIRE(kinds(events) == "port-state~ port-state~");
    CHECK(extra<std::string>(events[0], "new") == "down");
    CHECK(extra<std::string>(events[1], "new") == "active");
}

TEST_CASE("a new device tells what happened before it was read")
{
    using Kind = Announcement::Kind;
    const Device device{.info = {.name = "roce0"}, .ports = {{PortNumber{1}, roce_port()}}};
    const std::vector<Announcement> since{{.kind = Kind::attached, .port = PortNumber{1}, .netdev = bond0},
                                          {.kind = Kind::detached, .port = PortNumber{1}},
                                          {.kind = Kind::renamed, .name = "roce0"}};
    const Events events = birth_events(device, "mlx5_0", since);
    REQUIRE(kinds(events) == "device-added netdev-attached~ netdev-detached~ device-renamed netdev-attached");
    CHECK(events.front().device == "mlx5_0");
    CHECK(events[2].netdev == bond0);
    CHECK(events.back().device == "roce0");
}

TEST_CASE("an announcement that the read contradicts waits for its other half")
{
    Transitions announced;
    const Time start{1h};
    announced.announce(false, start);
    CHECK(announced.settle(true, true, start) == 0);

    SECTION("which makes a flap")
    {
        announced.announce(true, start + 1ms);
        CHECK(announced.settle(true, true, start + 1ms) == 1);
    }
    SECTION("but not for ever")
    {
        announced.announce(true, start + 1min);
        CHECK(announced.settle(true, true, start + 1min) == 0);
    }
}

TEST_CASE("verbs events that overtook each other still count as flaps")
{
    const auto flaps = [](std::string_view events) {
        Transitions announced;
        EventReorderer reorderer;
        for (const char event : events)
            reorderer.announce(event == 'u', Time{1h}, announced);
        return announced.settle(true, true, Time{1h});
    };
    CHECK(flaps("du") == 1);
    CHECK(flaps("ud") == 1);
    CHECK(flaps("dduu") == 2);
    CHECK(flaps("uddu") == 2);
    CHECK(flaps("ddu") == 1); // down, then INIT
    CHECK(flaps("uu") == 0);
}

TEST_CASE("the carrier count shows flaps between two notices")
{
    const Link before{.admin_up = true, .carrier = true, .carrier_downs = 3};
    CHECK(carrier_transitions(before, before).empty());
    CHECK(carrier_transitions(before, {.admin_up = true, .carrier = true, .carrier_downs = 4}) ==
          std::vector{false, true});
    CHECK(carrier_transitions(before, {.admin_up = true, .carrier_downs = 5}) ==
          std::vector{false, true, false});
    CHECK(carrier_transitions(before, {.carrier_downs = 4}) == std::vector{false});
}

TEST_CASE("a netdev's stack holds its bond and all above")
{
    LinkTable links;
    const Netdev eth1{NetdevIndex{3}, "eth1"};
    links.set({.netdev = eth0, .admin_up = true, .carrier = true, .master = bond0.index});
    links.set({.netdev = eth1, .master = bond0.index});
    links.set({.netdev = bond0, .kind = "bond", .active_member = eth0.index});
    links.set({.netdev = vxlan0, .kind = "vxlan", .lower = bond0.index});

    const NetdevStack stack = links.stack_of({.bound_netdev = eth1});
    CHECK(stack.bond == Bond{bond0, {"eth0", "eth1"}, 1, "eth0"});
    CHECK(stack.uppers == std::vector<UpperNetdev>{{bond0, "bond"}, {vxlan0, "vxlan"}});
    CHECK(links.affected_by(eth0.index) == std::set{eth0.index, eth1.index, bond0.index});
    links.erase(vxlan0.index);
    CHECK(links.stack_of({.bound_netdev = eth1}).uppers.size() == 1);
}

TEST_CASE("the history says when it is truncated, and when there is more")
{
    History history{3};
    for (int i = 0; i < 5; ++i)
        history.add({});
    const History::Page page = history.after(1, 2);
    REQUIRE(page.events.size() == 2);
    CHECK(page.events.front()->sequence == 3);
    CHECK(page.truncated);
    CHECK(page.more);
    CHECK_FALSE(history.after(2, 9).truncated);
    CHECK_FALSE(history.after(2, 3).more);
    CHECK(history.after(UINT64_MAX, 9).events.empty());
}
