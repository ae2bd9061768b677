// A copy of another host's /sys.

#include "base/text.hpp"
#include "kernel/sysfs_device.hpp"
#include "kernel/sysfs_net.hpp"
#include "kernel/sysfs_reader.hpp"
#include "kernel/tree_watch.hpp"

#include <system_error>

namespace rdmad::kernel {
namespace {

constexpr long most_open_counter_files = 65536;

[[noreturn]] void refuse()
{
    throw std::system_error(ENOTSUP, std::generic_category(), "this daemon serves a copy of /sys");
}

class TreeSource : public Source, public std::enable_shared_from_this<TreeSource> {
public:
    // A device is its directory, whatever that is called. Holding it open keeps its inode from reuse.
    struct Entry {
        std::string raw_name;
        Directory directory;
        std::pair<dev_t, ino_t> inode;
    };

    explicit TreeSource(const std::string& root) : root_(Directory::root(root, Directory::Links::stay_inside))
    {
    }

    bool is_live() const override { return false; }
    bool may_have_changed() override { return watch_.may_have_changed(); }
    std::vector<Link> list_links() override { return read_links(root_); }
    std::unique_ptr<DeviceReader> open(DeviceIndex index) override;

    Listing list_devices() override
    {
        const auto names = root_.list("class/infiniband");
        if (!names && errno != ENOENT)
            throw std::system_error(errno, std::generic_category(), "class/infiniband");

        std::map<std::pair<dev_t, ino_t>, DeviceIndex> known;
        for (const auto& [index, entry] : entries_)
            known.emplace(entry.inode, index);

        Listing listing;
        std::map<DeviceIndex, Entry> entries;
        for (const std::string& name : names.value_or(std::vector<std::string>{})) {
            const auto directory = root_.open("class/infiniband/" + name);
            const auto status = directory ? directory->status(".") : std::nullopt;
            if (!status && (errno == EMFILE || errno == ENFILE))
                throw std::system_error(errno, std::generic_category());
            if (!directory || !status)
                continue;
            const std::pair inode{status->st_dev, status->st_ino};
            const auto before = known.extract(inode);
            const DeviceIndex index = before ? before.mapped() : DeviceIndex{next_index_++};
            entries.emplace(index, Entry{name, *directory, inode});
            listing.devices.emplace(index, printable(name));
        }
        const std::scoped_lock lock{mutex_};
        entries_.swap(entries);
        return listing;
    }

    Entry find(DeviceIndex index)
    {
        const std::scoped_lock lock{mutex_};
        const auto entry = entries_.find(index);
        if (entry == entries_.end())
            throw std::system_error(ENODEV, std::generic_category());
        return entry->second;
    }

private:
    Directory root_;
    TreeWatch watch_{root_.path()};
    std::shared_ptr<CounterCommons> commons_ = std::make_shared<CounterCommons>(most_open_counter_files);
    // Only list_devices() writes them.
    std::mutex mutex_;
    std::map<DeviceIndex, Entry> entries_;
    uint32_t next_index_ = 0;
};

class TreeReader : public SysfsReader {
public:
    TreeReader(std::shared_ptr<TreeSource> source, Directory root, std::shared_ptr<CounterCommons> commons,
               DeviceIndex index)
        : SysfsReader(std::move(root), std::move(commons), nullptr, index), source_(std::move(source))
    {
    }

    Placement locate() override
    {
        TreeSource::Entry entry = source_->find(index());
        raw_name_ = std::move(entry.raw_name);
        set_device(std::move(entry.directory));
        return read_placement(device());
    }

    Description describe(const Placement& placement) override
    {
        return complete(read_node(device()), placement, raw_name_);
    }

    PortQuery query_port(PortNumber port) override
    {
        PortQuery query{.status = read_port_status(device(), port)};
        if (query.status.link_layer != LinkLayer::ethernet)
            return query;
        if (const auto name = read_bound_netdev(device(), port))
            query.netdev = find_netdev(sys(), *name);
        else if (const GidTable table = gids(port); !table.empty())
            query.netdev = table.front().netdev;
        return query;
    }

    GidTable gids(PortNumber port) override
    {
        const LinkLayer link_layer = read_link_layer(device(), port);
        GidTable table = tidy(read_gids(device(), port, link_layer), link_layer);
        for (GidEntry& entry : table)
            if (entry.netdev)
                entry.netdev = find_netdev(sys(), entry.netdev->name);
        return table;
    }

    std::shared_ptr<VerbsContext> event_source() override { return nullptr; }
    std::optional<uint32_t> mtu(PortNumber /*port*/) override { return std::nullopt; }
    void rest() override {}

    Resources resources(const Progress& /*on_progress*/) override { refuse(); }
    QpCounters qp_counters(PortNumber /*port*/, const Progress& /*on_progress*/) override { refuse(); }
    void set_qp_grouping(PortNumber /*port*/, QpGrouping /*grouping*/) override { refuse(); }
    std::map<std::string, bool> set_optional_counters(PortNumber /*port*/,
                                                      const std::map<std::string, bool>& /*changes*/) override
    {
        refuse();
    }

private:
    std::shared_ptr<TreeSource> source_;
    std::string raw_name_;
};

std::unique_ptr<DeviceReader> TreeSource::open(DeviceIndex index)
{
    return std::make_unique<TreeReader>(shared_from_this(), root_, commons_, index);
}

} // namespace

std::shared_ptr<Source> make_tree_source(const std::string& root)
{
    return std::make_shared<TreeSource>(root);
}

} // namespace rdmad::kernel
