#pragma once

#include "config/settings.hpp"
#include "kernel/source.hpp"
#include "tracker/ledger.hpp"
#include "tracker/worker_pool.hpp"

namespace rdmad {

// What the parts of the tracker work with. All of it outlives them.
struct Context {
    EventLoop& loop;
    WorkerPool& pool;
    const std::shared_ptr<kernel::Source>& source;
    const Settings& settings;
    const LinkTable& links;
    Ledger& ledger;
};

} // namespace rdmad
