#include "tracker/link_tracker.hpp"

namespace rdmad {

LinkTracker::LinkTracker(EventLoop& loop, WorkerPool& pool, const std::shared_ptr<kernel::Source>& source,
                         std::function<void(const LinkChange&)> on_change)
    : on_change_(std::move(on_change)),
      census_(
          loop, pool, "netdevs", [source] { return source->list_links(); },
          [this](std::vector<Link> links, const std::set<NetdevIndex>& touched) {
              reconcile(std::move(links), touched);
          })
{
}

void LinkTracker::notice(kernel::LinkNotice notice)
{
    using Kind = kernel::LinkNotice::Kind;
    const NetdevIndex index = notice.link.netdev.index;
    if (notice.kind == Kind::addresses_changed)
        return on_change_({.index = index, .affected = table_.affected_by(index), .addresses_only = true});
    census_.touch(index);
    replace(index, notice.kind == Kind::removed ? std::nullopt : std::optional{std::move(notice.link)});
}

void LinkTracker::replace(NetdevIndex index, std::optional<Link> next)
{
    const Link* before = table_.find(index);
    LinkChange change{
        .index = index,
        .affected = table_.affected_by(index),
        .transitions = before != nullptr && next ? carrier_transitions(*before, *next) : std::vector<bool>{},
        .is_new = before == nullptr,
        .is_gone = !next,
        .is_hardware = next && next->kind.empty(),
        .is_ipoib = next && next->port_guid,
    };
    if (next)
        table_.set(std::move(*next));
    else
        table_.erase(index);
    change.affected.merge(table_.affected_by(index));
    on_change_(change);
}

void LinkTracker::reconcile(std::vector<Link> links, const std::set<NetdevIndex>& touched)
{
    std::set<NetdevIndex> absent;
    for (const auto& [index, link] : table_.links())
        absent.insert(index);
    for (Link& link : links) {
        const NetdevIndex index = link.netdev.index;
        absent.erase(index);
        if (const Link* known = table_.find(index);
            !touched.contains(index) && (known == nullptr || *known != link))
            replace(index, std::move(link));
    }
    for (const NetdevIndex index : absent)
        if (!touched.contains(index))
            replace(index, std::nullopt);
}

} // namespace rdmad
