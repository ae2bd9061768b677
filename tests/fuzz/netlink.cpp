// Every parser of netlink messages and uevents.

#include "check.hpp"
#include "kernel/nldev_messages.hpp"
#include "kernel/rtnetlink.hpp"
#include "kernel/uevent.hpp"

#include <linux/rtnetlink.h>

using namespace rdmad;
using namespace rdmad::kernel;

namespace {

void parse_nldev(const Attributes& attributes)
{
    parse_system(attributes);
    parse_qp_counter_mode(attributes);
    parse_qp_counter_sets(attributes);
    parse_resource_summary(attributes);
    Resources resources;
    add_resource(resources, "qp", attributes);

    require_clean(parse_verbs_node(attributes).name);
    require_clean(parse_port(attributes).netdev.value_or(Netdev{}).name);
    require_clean(parse_device(attributes).value_or(NldevDevice{}).identity.firmware_version);
    require_clean(parse_notification(attributes).value_or(Announcement{}).name);
    for (const HardwareCounter& counter : parse_hardware_counters(attributes))
        require_clean(counter.name);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size)
{
    const Bytes bytes{data, size};
    parse_nldev(Attributes{bytes});
    for (const NetlinkMessage& message : split_datagram(bytes))
        parse_link_notice(message);
    require_clean(
        parse_link_notice({.type = RTM_NEWLINK, .payload = bytes}).value_or(LinkNotice{}).link.netdev.name);
    require_clean(parse_uevent(as_text(data, size)).announcement.value_or(Announcement{}).name);
    return 0;
}
