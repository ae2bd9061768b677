#include "kernel/nldev.hpp"

#include "kernel/nldev_abi.hpp"

#include <system_error>

namespace rdmad::kernel {
namespace {

using enum NetlinkRequest::Form;

// Each QP in a dump costs a query of the driver.
constexpr uint64_t max_attributed_per_kind = 65536;

struct ResourceKind {
    const char* name;
    int command;
    int table;
    int entry;
};

constexpr auto resource_kinds = std::to_array<ResourceKind>({
    {"qp", RDMA_NLDEV_CMD_RES_QP_GET, RDMA_NLDEV_ATTR_RES_QP, RDMA_NLDEV_ATTR_RES_QP_ENTRY},
    {"cq", RDMA_NLDEV_CMD_RES_CQ_GET, RDMA_NLDEV_ATTR_RES_CQ, RDMA_NLDEV_ATTR_RES_CQ_ENTRY},
    {"mr", RDMA_NLDEV_CMD_RES_MR_GET, RDMA_NLDEV_ATTR_RES_MR, RDMA_NLDEV_ATTR_RES_MR_ENTRY},
    {"pd", RDMA_NLDEV_CMD_RES_PD_GET, RDMA_NLDEV_ATTR_RES_PD, RDMA_NLDEV_ATTR_RES_PD_ENTRY},
    {"cm_id", RDMA_NLDEV_CMD_RES_CM_ID_GET, RDMA_NLDEV_ATTR_RES_CM_ID, RDMA_NLDEV_ATTR_RES_CM_ID_ENTRY},
    {"ctx", RDMA_NLDEV_CMD_RES_CTX_GET, RDMA_NLDEV_ATTR_RES_CTX, RDMA_NLDEV_ATTR_RES_CTX_ENTRY},
    {"srq", RDMA_NLDEV_CMD_RES_SRQ_GET, RDMA_NLDEV_ATTR_RES_SRQ, RDMA_NLDEV_ATTR_RES_SRQ_ENTRY},
});

NetlinkRequest request(int command, NetlinkRequest::Form form, std::optional<DeviceIndex> device = {},
                       Scope port = {})
{
    NetlinkRequest message{abi::message_type(command), form};
    if (device)
        message.put(RDMA_NLDEV_ATTR_DEV_INDEX, raw(*device));
    if (port)
        message.put(RDMA_NLDEV_ATTR_PORT_INDEX, raw(*port));
    return message;
}

} // namespace

void Nldev::exchange(const NetlinkRequest& request, const std::function<void(const Attributes&)>& on_reply)
{
    std::optional<NetlinkSocket> socket;
    if (const std::scoped_lock lock{mutex_}; !idle_sockets_.empty()) {
        socket.emplace(std::move(idle_sockets_.back()));
        idle_sockets_.pop_back();
    }
    if (!socket)
        socket.emplace(NETLINK_RDMA);

    // An exception drops the socket, along with whatever is left of the reply.
    socket->exchange(request, [&](const NetlinkMessage& reply) { on_reply(Attributes{reply.payload}); });
    const std::scoped_lock lock{mutex_};
    idle_sockets_.push_back(std::move(*socket));
}

template <typename Parser>
auto Nldev::ask(const NetlinkRequest& request, Parser parse)
{
    decltype(parse(Attributes{})) answer{};
    exchange(request, [&](const Attributes& reply) { answer = parse(reply); });
    return answer;
}

NldevSystem Nldev::system()
{
    return ask(request(RDMA_NLDEV_CMD_SYS_GET, get), parse_system);
}

std::vector<NldevDevice> Nldev::devices()
{
    std::vector<NldevDevice> devices;
    exchange(request(RDMA_NLDEV_CMD_GET, dump), [&](const Attributes& reply) {
        if (auto device = parse_device(reply))
            devices.push_back(std::move(*device));
    });
    return devices;
}

NldevDevice Nldev::device(DeviceIndex device)
{
    auto found = ask(request(RDMA_NLDEV_CMD_GET, get, device), parse_device);
    if (!found)
        throw std::system_error(ENODEV, std::generic_category());
    return std::move(*found);
}

NldevPort Nldev::port(DeviceIndex device, PortNumber port)
{
    return ask(request(RDMA_NLDEV_CMD_PORT_GET, get, device, port), parse_port);
}

VerbsNode Nldev::verbs_node(DeviceIndex device)
{
    return ask(request(RDMA_NLDEV_CMD_GET_CHARDEV, get, device).put(RDMA_NLDEV_ATTR_CHARDEV_TYPE, "uverbs"),
               parse_verbs_node);
}

std::vector<HardwareCounter> Nldev::counter_values(DeviceIndex device, PortNumber port)
{
    return ask(request(RDMA_NLDEV_CMD_STAT_GET, get, device, port), parse_hardware_counters);
}

std::vector<HardwareCounter> Nldev::counter_status(DeviceIndex device, PortNumber port)
{
    return ask(request(abi::command_stat_get_status, get, device, port), parse_hardware_counters);
}

void Nldev::enable_counters(DeviceIndex device, PortNumber port, const std::vector<uint32_t>& indexes)
{
    exchange(request(RDMA_NLDEV_CMD_STAT_SET, change, device, port)
                 .put_list(RDMA_NLDEV_ATTR_STAT_HWCOUNTERS, abi::attr_hwcounter_index, indexes),
             [](const Attributes&) {});
}

QpCounters Nldev::qp_counters(DeviceIndex device, PortNumber port, const std::function<void()>& on_progress)
{
    // Any STAT_MODE turns the request into one for the mode.
    QpCounters state = ask(request(RDMA_NLDEV_CMD_STAT_GET, get, device, port)
                               .put(RDMA_NLDEV_ATTR_STAT_RES, RDMA_NLDEV_ATTR_RES_QP)
                               .put(RDMA_NLDEV_ATTR_STAT_MODE, RDMA_COUNTER_MODE_MANUAL),
                           parse_qp_counter_mode);
    exchange(request(RDMA_NLDEV_CMD_STAT_GET, dump, device, port)
                 .put(RDMA_NLDEV_ATTR_STAT_RES, RDMA_NLDEV_ATTR_RES_QP),
             [&](const Attributes& reply) {
                 std::ranges::move(parse_qp_counter_sets(reply), std::back_inserter(state.sets));
                 on_progress();
             });
    state.time = now();
    return state;
}

void Nldev::set_qp_grouping(DeviceIndex device, PortNumber port, QpGrouping grouping)
{
    const uint32_t mask =
        (grouping.by_type ? RDMA_COUNTER_MASK_QP_TYPE : 0) | (grouping.by_pid ? RDMA_COUNTER_MASK_PID : 0);
    exchange(request(RDMA_NLDEV_CMD_STAT_SET, change, device, port)
                 .put(RDMA_NLDEV_ATTR_STAT_RES, RDMA_NLDEV_ATTR_RES_QP)
                 .put(RDMA_NLDEV_ATTR_STAT_MODE, RDMA_COUNTER_MODE_AUTO)
                 .put(RDMA_NLDEV_ATTR_STAT_AUTO_MODE_MASK, mask),
             [](const Attributes&) {});
}

Resources Nldev::resources(DeviceIndex device, const std::function<void()>& on_progress)
{
    Resources resources{.counts = ask(request(RDMA_NLDEV_CMD_RES_GET, get, device), parse_resource_summary)};
    for (const ResourceKind& kind : resource_kinds) {
        const auto count = resources.counts.find(kind.name);
        if (count == resources.counts.end() || count->second == 0)
            continue;
        if (count->second > max_attributed_per_kind) {
            resources.truncated = true;
            continue;
        }
        exchange(request(kind.command, dump, device), [&](const Attributes& reply) {
            for (const Attributes& entry : reply.nested(kind.table).all(kind.entry))
                add_resource(resources, kind.name, entry);
            on_progress();
        });
    }
    resources.time = now();
    return resources;
}

} // namespace rdmad::kernel
