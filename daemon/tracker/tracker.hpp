#pragma once

// Hints become reads, reads become the model, and the model's changes are published.
//
// Everything here runs on the loop and never blocks. Start-up, an overflow, the periodic check and
// Refresh are one path, resync().

#include "base/event_loop.hpp"
#include "config/settings.hpp"
#include "kernel/source.hpp"
#include "model/controller.hpp"
#include "model/publisher.hpp"

namespace rdmad {

class Tracker : public Controller {
public:
    struct Handlers {
        // The first snapshot is whole.
        std::function<void()> on_ready;
        std::function<void()> on_event;
    };

    // Events start here.
    virtual void publish_to(Publisher& publisher) = 0;
    // Throws a SettingsError, and changes nothing, if they ask for what this kernel lacks.
    virtual void apply(Settings settings) = 0;
};

std::unique_ptr<Tracker> start_tracker(EventLoop& loop, std::shared_ptr<kernel::Source> source,
                                       Settings settings, Tracker::Handlers handlers);

} // namespace rdmad
