#include "kernel/nldev_messages.hpp"

#include "kernel/nldev_abi.hpp"

namespace rdmad::kernel {
namespace {

// QP types 0 and 1 are the SMI and GSI, which every port has.
constexpr uint8_t last_management_qp_type = 1;

std::string name_at(std::optional<uint32_t> number, std::initializer_list<const char*> names)
{
    return number && *number < names.size() ? std::data(names)[*number] : "";
}

std::string counter_mode(const Attributes& attributes)
{
    const std::string mode =
        name_at(attributes.get<uint32_t>(RDMA_NLDEV_ATTR_STAT_MODE), {"none", "auto", "manual"});
    return mode.empty() ? "unknown" : mode;
}

std::string guid(const Attributes& attributes, int type)
{
    const auto value = attributes.get<uint64_t>(type);
    return value ? format_guid(*value) : "";
}

std::optional<Netdev> netdev(const Attributes& attributes)
{
    const auto index = attributes.get<NetdevIndex>(RDMA_NLDEV_ATTR_NDEV_INDEX);
    return index ? std::optional{Netdev{*index, attributes.text(RDMA_NLDEV_ATTR_NDEV_NAME)}} : std::nullopt;
}

} // namespace

NldevSystem parse_system(const Attributes& attributes)
{
    NldevSystem system{.monitor = attributes.get<uint8_t>(abi::attr_monitor_mode) == 1};
    if (const auto shared = attributes.get<uint8_t>(RDMA_NLDEV_SYS_ATTR_NETNS_MODE))
        system.netns_mode = *shared != 0 ? NetnsMode::shared : NetnsMode::exclusive;
    return system;
}

std::optional<NldevDevice> parse_device(const Attributes& attributes)
{
    const auto index = attributes.get<DeviceIndex>(RDMA_NLDEV_ATTR_DEV_INDEX);
    if (!index)
        return std::nullopt;
    const std::string_view protocol = attributes.raw_text(RDMA_NLDEV_ATTR_DEV_PROTOCOL);
    const auto type = attributes.get<uint8_t>(abi::attr_dev_type).value_or(0);
    return NldevDevice{
        .index = *index,
        .raw_name = std::string{attributes.raw_text(RDMA_NLDEV_ATTR_DEV_NAME)},
        .identity =
            {
                .node_guid = guid(attributes, RDMA_NLDEV_ATTR_NODE_GUID),
                .system_image_guid = guid(attributes, RDMA_NLDEV_ATTR_SYS_IMAGE_GUID),
                .node_type =
                    attributes.get<NodeType>(RDMA_NLDEV_ATTR_DEV_NODE_TYPE).value_or(NodeType::unknown),
                .protocol = protocol == "iw"
                                ? Protocol::iwarp
                                : from_name(protocol, Protocol::usnic).value_or(Protocol::unknown),
                .firmware_version = attributes.text(RDMA_NLDEV_ATTR_FW_VERSION),
                .sub_device_type = type == 0                      ? ""
                                   : type == abi::device_type_smi ? "smi"
                                                                  : "unknown",
                .parent_name = attributes.text(abi::attr_parent_name),
                .capability_flags = attributes.get<uint64_t>(RDMA_NLDEV_ATTR_CAP_FLAGS).value_or(0),
            },
    };
}

NldevPort parse_port(const Attributes& attributes)
{
    return {
        .status =
            {
                .state = std::min(
                    attributes.get<PortState>(RDMA_NLDEV_ATTR_PORT_STATE).value_or(PortState::unknown),
                    PortState::unknown),
                .physical_state = attributes.get<PhysicalState>(RDMA_NLDEV_ATTR_PORT_PHYS_STATE)
                                      .value_or(PhysicalState::unknown),
                .lid = attributes.get<uint32_t>(RDMA_NLDEV_ATTR_LID),
                .sm_lid = attributes.get<uint32_t>(RDMA_NLDEV_ATTR_SM_LID),
                .lmc = attributes.get<uint8_t>(RDMA_NLDEV_ATTR_LMC),
                .subnet_prefix = attributes.get<uint64_t>(RDMA_NLDEV_ATTR_SUBNET_PREFIX),
            },
        .netdev = netdev(attributes),
    };
}

VerbsNode parse_verbs_node(const Attributes& attributes)
{
    // enum rdma_driver_id
    return {attributes.text(RDMA_NLDEV_ATTR_CHARDEV_NAME),
            name_at(attributes.get<uint32_t>(RDMA_NLDEV_ATTR_UVERBS_DRIVER_ID),
                    {"",       "mlx5", "mlx4",  "cxgb3",      "cxgb4", "mthca", "bnxt_re",
                     "ocrdma", "nes",  "irdma", "vmw_pvrdma", "qedr",  "hns",   "usnic",
                     "rxe",    "hfi1", "qib",   "efa",        "siw",   "erdma", "mana"})};
}

std::optional<Announcement> parse_notification(const Attributes& attributes)
{
    using Kind = Announcement::Kind;
    const auto type = attributes.get<Kind>(abi::attr_event_type);
    if (!type)
        return std::nullopt;
    return Announcement{
        .kind = std::min(*type, Kind::unknown),
        .index = attributes.get<DeviceIndex>(RDMA_NLDEV_ATTR_DEV_INDEX),
        .name = attributes.text(RDMA_NLDEV_ATTR_DEV_NAME),
        .port = attributes.get<PortNumber>(RDMA_NLDEV_ATTR_PORT_INDEX),
        // The kernel looks the netdev up late, so a detach can name the next one.
        .netdev = *type == Kind::detached ? std::nullopt : netdev(attributes),
        .number = raw(*type),
    };
}

std::vector<HardwareCounter> parse_hardware_counters(const Attributes& attributes)
{
    std::vector<HardwareCounter> counters;
    for (const Attributes& entry :
         attributes.nested(RDMA_NLDEV_ATTR_STAT_HWCOUNTERS).all(RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY)) {
        const auto enabled = entry.get<uint8_t>(abi::attr_hwcounter_dynamic);
        counters.push_back({
            .name = entry.text(RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY_NAME),
            .value = entry.get<uint64_t>(RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY_VALUE),
            .index = entry.get<uint32_t>(abi::attr_hwcounter_index).value_or(0),
            .enabled = enabled ? std::optional{*enabled != 0} : std::nullopt,
        });
    }
    return counters;
}

QpCounters parse_qp_counter_mode(const Attributes& attributes)
{
    const uint32_t mask = attributes.get<uint32_t>(RDMA_NLDEV_ATTR_STAT_AUTO_MODE_MASK).value_or(0);
    return {.mode = counter_mode(attributes),
            .grouping = {(mask & RDMA_COUNTER_MASK_QP_TYPE) != 0, (mask & RDMA_COUNTER_MASK_PID) != 0}};
}

std::vector<QpCounterSet> parse_qp_counter_sets(const Attributes& attributes)
{
    std::vector<QpCounterSet> sets;
    for (const Attributes& entry :
         attributes.nested(RDMA_NLDEV_ATTR_STAT_COUNTER).all(RDMA_NLDEV_ATTR_STAT_COUNTER_ENTRY)) {
        QpCounterSet& set = sets.emplace_back(QpCounterSet{
            .id = entry.get<uint32_t>(RDMA_NLDEV_ATTR_STAT_COUNTER_ID).value_or(0),
            .mode = counter_mode(entry),
            .pid = entry.get<uint32_t>(RDMA_NLDEV_ATTR_RES_PID),
            .qp_type = name_at(entry.get<uint8_t>(RDMA_NLDEV_ATTR_RES_TYPE),
                               {"smi", "gsi", "rc", "uc", "ud", "raw-ipv6", "raw-ethertype", "", "raw-packet",
                                "xrc-ini", "xrc-tgt"}),
        });
        for (const Attributes& qp : entry.nested(RDMA_NLDEV_ATTR_RES_QP).all(RDMA_NLDEV_ATTR_RES_QP_ENTRY))
            if (const auto number = qp.get<uint32_t>(RDMA_NLDEV_ATTR_RES_LQPN))
                set.qps.push_back(*number);
        for (const HardwareCounter& counter : parse_hardware_counters(entry))
            if (counter.value)
                set.counters.emplace(counter.name, *counter.value);
    }
    return sets;
}

Counts parse_resource_summary(const Attributes& attributes)
{
    Counts counts;
    for (const Attributes& entry :
         attributes.nested(RDMA_NLDEV_ATTR_RES_SUMMARY).all(RDMA_NLDEV_ATTR_RES_SUMMARY_ENTRY))
        if (const auto count = entry.get<uint64_t>(RDMA_NLDEV_ATTR_RES_SUMMARY_ENTRY_CURR))
            counts.emplace(entry.text(RDMA_NLDEV_ATTR_RES_SUMMARY_ENTRY_NAME), *count);
    return counts;
}

void add_resource(Resources& resources, const std::string& kind, const Attributes& entry)
{
    if (const auto pid = entry.get<uint32_t>(RDMA_NLDEV_ATTR_RES_PID))
        ++resources.holders[*pid][kind];
    else if (entry.find(RDMA_NLDEV_ATTR_RES_KERN_NAME))
        ++resources.holders[entry.text(RDMA_NLDEV_ATTR_RES_KERN_NAME)][kind];

    const auto port = entry.get<PortNumber>(RDMA_NLDEV_ATTR_PORT_INDEX);
    if (kind == "qp" && port && entry.get<uint8_t>(RDMA_NLDEV_ATTR_RES_TYPE) > last_management_qp_type)
        ++resources.data_qps[*port];
}

} // namespace rdmad::kernel
