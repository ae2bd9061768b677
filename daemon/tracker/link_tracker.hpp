#pragma once

#include "kernel/rtnetlink.hpp"
#include "kernel/source.hpp"
#include "tracker/census.hpp"

namespace rdmad {

struct LinkChange {
    NetdevIndex index{};
    // Ports whose netdev is one of these may have changed.
    std::set<NetdevIndex> affected;
    std::vector<bool> transitions;
    bool addresses_only = false;
    bool is_new = false;
    bool is_gone = false;
    bool is_hardware = false;
    bool is_ipoib = false;
};

// Keeps the table of netdevs, from notices and from dumps.
class LinkTracker {
public:
    LinkTracker(EventLoop& loop, WorkerPool& pool, const std::shared_ptr<kernel::Source>& source,
                std::function<void(const LinkChange&)> on_change);

    const LinkTable& table() const { return table_; }
    void notice(kernel::LinkNotice notice);
    void refresh(std::function<void()> done) { census_.request(std::move(done)); }

private:
    void replace(NetdevIndex index, std::optional<Link> next);
    void reconcile(std::vector<Link> links, const std::set<NetdevIndex>& touched);

    LinkTable table_;
    std::function<void(const LinkChange&)> on_change_;
    Census<std::vector<Link>, NetdevIndex> census_;
};

} // namespace rdmad
