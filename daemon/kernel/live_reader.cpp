#include "kernel/live_reader.hpp"

#include "base/text.hpp"
#include "kernel/sysfs_device.hpp"

#include <system_error>

namespace rdmad::kernel {
namespace {

constexpr int max_tries_against_renames = 4;

// On these the kernel cuts a context off when the device goes. On most others, removal waits for it.
bool can_disassociate(std::string_view driver)
{
    return driver.starts_with("mlx4") || driver.starts_with("mlx5");
}

} // namespace

LiveReader::LiveReader(std::shared_ptr<RdmaCore> core, Directory sys, std::shared_ptr<CounterCommons> commons,
                       DeviceIndex index)
    : SysfsReader(std::move(sys), std::move(commons), &core->nldev, index), core_(std::move(core))
{
}

Placement LiveReader::locate()
{
    // sysfs knows only names, so the directory is ours if the index had that name before and after.
    node_ = core_->nldev.device(index());
    for (int tries = 0; !located() && tries < max_tries_against_renames; ++tries) {
        const std::string name = node_.raw_name;
        auto directory = sys().open("class/infiniband/" + name);
        const int error = errno;
        node_ = core_->nldev.device(index());
        if (node_.raw_name == name && !directory)
            throw std::system_error(error, std::generic_category());
        if (node_.raw_name == name && directory)
            set_device(std::move(*directory));
    }

    // The device has been in another namespace, and the notices of that were lost.
    if (context_ && context_->cut_off()) {
        context_.reset();
        verbs_node_ = {};
    }
    // Asking for the node would load ib_uverbs, which is not for a monitor to decide.
    if (verbs_node_.name.empty() && sys().status("class/infiniband_verbs")) {
        try {
            verbs_node_ = core_->nldev.verbs_node(index());
        } catch (const std::system_error& error) {
            if (error.code() != std::errc::operation_not_supported &&
                error.code() != std::errc::invalid_argument)
                throw;
        }
    }
    Placement placement = read_placement(device());
    if (placement.driver.empty())
        placement.driver = verbs_node_.driver;
    return placement;
}

Description LiveReader::describe(const Placement& placement)
{
    Identity identity = node_.identity;
    if (!verbs_node_.name.empty())
        identity.device_nodes.push_back("/dev/infiniband/" + verbs_node_.name);
    Description description = complete(std::move(identity), placement, node_.raw_name);

    holds_context_ =
        can_disassociate(placement.driver) && std::ranges::any_of(description.ports, [&](PortNumber port) {
            return link_layer(port) == LinkLayer::infiniband;
        });
    // Before any port is read, so that no change falls between the read and the first event.
    if (holds_context_)
        verbs();
    return description;
}

LinkLayer LiveReader::link_layer(PortNumber port)
{
    LinkLayer& known = link_layers_[port];
    if (known == LinkLayer::unknown)
        known = read_link_layer(device(), port);
    return known;
}

const VerbsContext* LiveReader::verbs()
{
    if (!context_ && !verbs_node_.name.empty() && verbs_backoff_.allows(now())) {
        context_ = core_->verbs.open(index(), verbs_node_.name);
        if (context_)
            verbs_backoff_.succeed();
        else
            verbs_backoff_.fail(now());
    }
    return context_.get();
}

void LiveReader::rest()
{
    fresh_gids_.reset();
    if (!holds_context_)
        context_.reset();
}

PortQuery LiveReader::query_port(PortNumber port)
{
    NldevPort answer = core_->nldev.port(index(), port);
    answer.status.link_layer = link_layer(port);
    answer.status.rate = read_rate(device(), port);
    return {answer.status, std::move(answer.netdev)};
}

GidTable LiveReader::gids(PortNumber port)
{
    if (const VerbsContext* context = fresh_gids_ ? nullptr : verbs())
        fresh_gids_ = context->gid_tables();
    GidTable table = tidy(fresh_gids_ ? (*fresh_gids_)[port] : read_gids(device(), port, link_layer(port)),
                          link_layer(port));
    ResolvedGids& known = known_gids_[port];
    ResolvedGids resolved = resolve_gid_netdevs(std::move(table), known, sys(), device(), port);
    // Verbs and sysfs both make a device on its way out look like an empty table; nldev throws.
    if (resolved.table.size() < known.table.size())
        core_->nldev.device(index());
    known = std::move(resolved);
    return known.table;
}

std::optional<uint32_t> LiveReader::mtu(PortNumber port)
{
    const VerbsContext* context = verbs();
    return context != nullptr ? context->mtu(port) : std::nullopt;
}

Resources LiveReader::resources(const Progress& on_progress)
{
    return resources_.get([&] { return core_->nldev.resources(index(), on_progress); });
}

QpCounters LiveReader::qp_counters(PortNumber port, const Progress& on_progress)
{
    return qp_counters_[port].get([&] { return core_->nldev.qp_counters(index(), port, on_progress); });
}

void LiveReader::set_qp_grouping(PortNumber port, QpGrouping grouping)
{
    qp_counters_.erase(port);
    core_->nldev.set_qp_grouping(index(), port, grouping);
}

std::map<std::string, bool> LiveReader::set_optional_counters(PortNumber port,
                                                              const std::map<std::string, bool>& changes)
{
    // The kernel takes the whole set, so start from what is enabled now.
    std::map<std::string, bool> states;
    std::vector<uint32_t> enabled;
    for (const HardwareCounter& counter : core_->nldev.counter_status(index(), port)) {
        if (!counter.enabled)
            continue;
        const auto change = changes.find(counter.name);
        if ((states[counter.name] = change == changes.end() ? *counter.enabled : change->second))
            enabled.push_back(counter.index);
    }
    for (const auto& [name, enable] : changes)
        if (!states.contains(name))
            throw std::system_error(EINVAL, std::generic_category(),
                                    "no optional counter " + printable(name));
    core_->nldev.enable_counters(index(), port, enabled);
    return states;
}

} // namespace rdmad::kernel
