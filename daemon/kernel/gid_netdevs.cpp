#include "kernel/gid_netdevs.hpp"

#include "base/text.hpp"
#include "kernel/rtnetlink.hpp"
#include "kernel/sysfs_device.hpp"
#include "kernel/sysfs_text.hpp"

#include <system_error>

#include <net/if.h>

namespace rdmad::kernel {
namespace {

// Asks the kernel about each netdev at most once.
class LocalNetdevs {
public:
    explicit LocalNetdevs(const Directory& sys) : sys_(sys) {}

    // Empty if there is no such netdev.
    const std::string& raw_name(NetdevIndex index, bool afresh = false)
    {
        const auto [entry, is_new] = names_.try_emplace(index);
        std::array<char, IF_NAMESIZE> name{};
        if (is_new || afresh) {
            if (if_indextoname(raw(index), name.data()) == nullptr && errno != ENXIO && errno != ENODEV)
                throw std::system_error(errno, std::generic_category());
            entry->second = name.data();
        }
        return entry->second;
    }

    const std::string& hardware_address(NetdevIndex index)
    {
        const auto [entry, is_new] = hardware_addresses_.try_emplace(index);
        if (is_new)
            entry->second = sys_.text("class/net/" + raw_name(index) + "/address");
        return entry->second;
    }

    bool has_address(NetdevIndex index, const GidEntry& entry)
    {
        if (entry.type == GidType::iwarp)
            return true;
        if (entry.gid.derives_from(parse_hardware_address(hardware_address(index))))
            return true;
        const auto [addresses, is_new] = addresses_.try_emplace({index, entry.gid.is_ipv4()});
        try {
            if (is_new)
                addresses->second = dump_addresses(index, entry.gid.is_ipv4());
        } catch (const std::system_error& error) {
            if (error.code() != std::errc::no_such_device)
                throw;
        }
        return std::ranges::count(addresses->second, entry.gid) > 0;
    }

private:
    const Directory& sys_;
    std::map<NetdevIndex, std::string> names_;
    std::map<NetdevIndex, std::string> hardware_addresses_;
    std::map<std::pair<NetdevIndex, bool>, std::vector<Gid>> addresses_;
};

bool was_local(const ResolvedGids& previous, const GidEntry& entry, NetdevIndex index, LocalNetdevs& local)
{
    const GidEntry* before = find_gid(previous.table, entry.index);
    return before != nullptr && !before->foreign && before->gid == entry.gid && before->netdev &&
           before->netdev->index == index &&
           previous.hardware_addresses.at(index) == local.hardware_address(index);
}

} // namespace

ResolvedGids resolve_gid_netdevs(GidTable table, const ResolvedGids& previous, const Directory& sys,
                                 const Directory& device, PortNumber port)
{
    LocalNetdevs local{sys};
    ResolvedGids resolved;
    for (GidEntry& entry : table) {
        if (!entry.netdev)
            continue;
        Netdev& netdev = *entry.netdev;
        if (netdev.index == NetdevIndex::unknown)
            netdev.index = NetdevIndex{if_nametoindex(netdev.name.c_str())};

        std::string name = local.raw_name(netdev.index);
        if (name.empty() || !was_local(previous, entry, netdev.index, local)) {
            const auto told = read_gid_netdev(device, port, entry.index);
            // The name is asked for again in case a rename fell between the two reads.
            const bool same_name = told == name || told == local.raw_name(netdev.index, true);
            entry.foreign = !same_name || !local.has_address(netdev.index, entry);
            name = told.value_or("");
        }
        netdev.name = printable(name);
        if (entry.foreign)
            netdev.index = NetdevIndex::unknown;
        else
            resolved.hardware_addresses[netdev.index] = local.hardware_address(netdev.index);
    }
    // Without a netdev in sysfs, the entry was deleted while we looked.
    std::erase_if(table, [](const GidEntry& entry) { return entry.netdev && entry.netdev->name.empty(); });
    resolved.table = std::move(table);
    return resolved;
}

} // namespace rdmad::kernel
