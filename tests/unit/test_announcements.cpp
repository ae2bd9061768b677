#include "catch.hpp"
#include "kernel/announcement_merger.hpp"
#include "kernel/nldev_abi.hpp"
#include "kernel/nldev_messages.hpp"
#include "kernel/uevent.hpp"

#include <fmt/format.h>
#include <linux/netlink.h>

using namespace rdmad;
using namespace rdmad::kernel;
using Kind = Announcement::Kind;

namespace {

Uevent uevent(std::string text)
{
    std::ranges::replace(text, ' ', '\0');
    return parse_uevent(text);
}

template <typename T>
void put(std::vector<uint8_t>& bytes, int type, const T& value)
{
    const nlattr header{static_cast<uint16_t>(sizeof(nlattr) + sizeof value), static_cast<uint16_t>(type)};
    const size_t start = bytes.size();
    bytes.resize(start + NLA_ALIGN(header.nla_len));
    std::memcpy(&bytes[start], &header, sizeof header);
    std::memcpy(&bytes[start + sizeof header], &value, sizeof value);
}

Announcement notification(uint8_t type)
{
    std::vector<uint8_t> bytes;
    put(bytes, RDMA_NLDEV_ATTR_DEV_INDEX, uint32_t{7});
    put(bytes, RDMA_NLDEV_ATTR_DEV_NAME, std::to_array("a\xff"));
    put(bytes, RDMA_NLDEV_ATTR_NDEV_INDEX, uint32_t{11});
    put(bytes, RDMA_NLDEV_ATTR_NDEV_NAME, std::to_array("eth4"));
    put(bytes, abi::attr_event_type, type);
    return parse_notification(Attributes{bytes}).value();
}

} // namespace

TEST_CASE("each nldev notification, and one that is not known")
{
    const std::array kinds{Kind::added,   Kind::removed,        Kind::attached, Kind::detached,
                           Kind::renamed, Kind::netdev_renamed, Kind::unknown};
    for (uint8_t type = 0; const Kind kind : kinds)
        CHECK(notification(type++).kind == kind);
    CHECK(notification(200).kind == Kind::unknown);
    CHECK(notification(200).number == 200);
    CHECK(notification(2).name == "a\\xff");
    CHECK(notification(2).netdev == Netdev{NetdevIndex{11}, "eth4"});
    CHECK_FALSE(notification(3).netdev);
}

TEST_CASE("uevents")
{
    CHECK(
        uevent("ACTION=move SUBSYSTEM=infiniband DEVPATH=/x/new DEVPATH_OLD=/x/old NAME=old").announcement ==
        Announcement{.kind = Kind::renamed, .name = "new", .old_name = "old"});
    CHECK_FALSE(uevent("ACTION=remove SUBSYSTEM=infiniband DEVPATH=/x/a SYNTH_UUID=0").announcement);
    CHECK_FALSE(uevent("ACTION=add SUBSYSTEM=infiniband_verbs DEVPATH=/x/uverbs0").announcement);
    CHECK(uevent("ACTION=add SUBSYSTEM=module DEVPATH=/module/ib_core").module_loaded);
}

TEST_CASE("a rename reaches the device that had the name then, not its successor")
{
    const Announcement register_1{.kind = Kind::added, .index = DeviceIndex{1}, .name = "a"};
    const Announcement move{.kind = Kind::renamed, .name = "b", .old_name = "a"};
    const Announcement unregister_1{.kind = Kind::removed, .index = DeviceIndex{1}, .name = "b"};
    const Announcement register_2{.kind = Kind::added, .index = DeviceIndex{2}, .name = "a"};
    const Announcement add{.kind = Kind::added, .name = "a"};
    CHECK(AnnouncementMerger{}.merge({add, move, {.kind = Kind::removed, .name = "b"}, add},
                                     {register_1, unregister_1, register_2}) ==
          std::vector{register_1, move, unregister_1, register_2});
}

TEST_CASE("a remove uevent counts only if no UNREGISTER went before it")
{
    const Announcement remove{.kind = Kind::removed, .name = "a"};
    AnnouncementMerger merger;
    CHECK(merger.merge({}, {{.kind = Kind::removed, .index = DeviceIndex{1}, .name = "a"}}).size() == 1);
    CHECK(merger.merge({remove}, {}).empty());
    CHECK(merger.merge({remove}, {}) == std::vector{remove});
}

TEST_CASE("where the kernel sends RENAME too, each rename is told once")
{
    const Announcement to_b{.kind = Kind::renamed, .index = DeviceIndex{1}, .name = "b"};
    const Announcement to_c{.kind = Kind::renamed, .index = DeviceIndex{1}, .name = "c"};
    CHECK(AnnouncementMerger{}.merge({{.kind = Kind::renamed, .name = "b", .old_name = "a"},
                                      {.kind = Kind::renamed, .name = "c", .old_name = "b"}},
                                     {to_b, to_c}) == std::vector{to_b, to_c});
}
