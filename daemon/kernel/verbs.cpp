#include "kernel/verbs.hpp"

#include <algorithm>

#include <fcntl.h>

namespace rdmad::kernel {
namespace {

// The ioctl's length field has 16 bits.
constexpr size_t max_gid_entries = 2047;
constexpr size_t usual_gid_entries = 32;
constexpr size_t max_events_per_drain = 4096;
// IBV_EVENT_DEVICE_SPEED_CHANGE, from rdma-core 62.
constexpr int speed_change_event = 20;

GidEntry to_entry(const ibv_gid_entry& source)
{
    GidEntry entry{.index = source.gid_index};
    std::ranges::copy(source.gid.raw, entry.gid.bytes.begin());
    if (source.gid_type <= IBV_GID_TYPE_ROCE_V2)
        entry.type = std::array{GidType::ib, GidType::roce_v1, GidType::roce_v2}.at(source.gid_type);
    if (source.ndev_ifindex != 0)
        entry.netdev = Netdev{NetdevIndex{source.ndev_ifindex}};
    return entry;
}

std::optional<VerbsEvent::Kind> kind_of(int type)
{
    using enum VerbsEvent::Kind;
    switch (type) {
    case IBV_EVENT_PORT_ACTIVE: return port_up;
    case IBV_EVENT_PORT_ERR: return port_down;
    case IBV_EVENT_LID_CHANGE:
    case IBV_EVENT_SM_CHANGE:
    case IBV_EVENT_CLIENT_REREGISTER:
    case speed_change_event: return port_changed;
    case IBV_EVENT_GID_CHANGE: return gids_changed;
    case IBV_EVENT_PKEY_CHANGE: return pkeys_changed;
    case IBV_EVENT_DEVICE_FATAL: return fatal;
    default: return std::nullopt;
    }
}

} // namespace

VerbsContext::VerbsContext(ibv_context* context) : context_(context)
{
    fcntl(event_fd(), F_SETFL, O_NONBLOCK);
}

std::optional<std::map<PortNumber, GidTable>> VerbsContext::gid_tables() const
{
    for (const size_t capacity : {usual_gid_entries, max_gid_entries}) {
        std::vector<ibv_gid_entry> entries(capacity);
        const ssize_t count = ibv_query_gid_table(context_.get(), entries.data(), entries.size(), 0);
        if (count < 0)
            continue;
        entries.resize(static_cast<size_t>(count));
        std::map<PortNumber, GidTable> tables;
        for (const ibv_gid_entry& entry : entries)
            tables[PortNumber{entry.port_num}].push_back(to_entry(entry));
        return tables;
    }
    return std::nullopt;
}

std::optional<uint32_t> VerbsContext::mtu(PortNumber port) const
{
    ibv_port_attr attributes{};
    if (raw(port) > UINT8_MAX || ibv_query_port(context_.get(), static_cast<uint8_t>(port), &attributes) != 0)
        return std::nullopt;
    const int code = attributes.active_mtu;
    return code >= IBV_MTU_256 && code <= IBV_MTU_4096 ? std::optional{128U << code} : std::nullopt;
}

std::vector<VerbsEvent> VerbsContext::drain_events()
{
    std::vector<VerbsEvent> events;
    for (size_t count = 0; count < max_events_per_drain; ++count) {
        ibv_async_event event{};
        if (ibv_get_async_event(context_.get(), &event) != 0) {
            cut_off_ = errno != EAGAIN && errno != EINTR;
            break;
        }
        if (const auto kind = kind_of(static_cast<int>(event.event_type)))
            events.push_back({*kind, static_cast<PortNumber>(event.element.port_num)});
        ibv_ack_async_event(&event);
    }
    return events;
}

std::pair<Verbs::List, ibv_device*> Verbs::find(DeviceIndex index, std::string_view node)
{
    const std::scoped_lock lock{mutex_};
    for (const bool afresh : {false, true}) {
        if (ibv_device** devices = afresh ? ibv_get_device_list(nullptr) : nullptr)
            list_ = List{devices, ibv_free_device_list};
        // A device that returns from another namespace keeps its index, but maybe not its node.
        for (ibv_device** device = list_.get(); device != nullptr && *device != nullptr; ++device)
            if (ibv_get_device_index(*device) == static_cast<int>(index) && node == (*device)->dev_name)
                return {list_, *device};
    }
    return {};
}

std::shared_ptr<VerbsContext> Verbs::open(DeviceIndex index, std::string_view node)
{
    const auto [list, device] = find(index, node);
    ibv_context* context = device != nullptr ? ibv_open_device(device) : nullptr;
    return context != nullptr ? std::make_shared<VerbsContext>(context) : nullptr;
}

} // namespace rdmad::kernel
