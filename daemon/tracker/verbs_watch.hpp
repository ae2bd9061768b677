#pragma once

#include "base/event_loop.hpp"
#include "kernel/verbs.hpp"

namespace rdmad {

// Listens to the async events of a verbs context that the device's reader holds.
class VerbsWatch {
public:
    struct Handlers {
        std::function<void(const std::vector<kernel::VerbsEvent>&)> on_events;
        std::function<void()> on_fatal;
        std::function<void()> on_cut_off;
    };

    VerbsWatch(EventLoop& loop, Handlers handlers);

    // Does nothing if it listens already, or if there is no context.
    void listen(const std::weak_ptr<kernel::VerbsContext>& source);
    bool listening() const { return watch_.has_value(); }

private:
    void drain();

    EventLoop& loop_;
    Handlers handlers_;
    std::shared_ptr<kernel::VerbsContext> context_;
    std::optional<IoWatch> watch_;
    Timer fatal_timer_;
};

} // namespace rdmad
