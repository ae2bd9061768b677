#include "tracker/verbs_watch.hpp"

#include <algorithm>

namespace rdmad {
namespace {

// An orderly removal also sends DEVICE_FATAL, and then cuts the context off.
constexpr Duration time_to_cut_off = 500ms;

} // namespace

VerbsWatch::VerbsWatch(EventLoop& loop, Handlers handlers)
    : loop_(loop), handlers_(std::move(handlers)), fatal_timer_(loop, [this] {
          drain();
          if (listening())
              handlers_.on_fatal();
      })
{
}

void VerbsWatch::listen(const std::weak_ptr<kernel::VerbsContext>& source)
{
    if (context_)
        return;
    context_ = source.lock();
    if (context_)
        watch_.emplace(loop_, context_->event_fd(), [this] { drain(); });
}

void VerbsWatch::drain()
{
    std::vector<kernel::VerbsEvent> events = context_->drain_events();
    if (std::erase_if(events,
                      [](const auto& event) { return event.kind == kernel::VerbsEvent::Kind::fatal; }) > 0)
        fatal_timer_.set_by(now() + time_to_cut_off);
    handlers_.on_events(events);
    if (context_->cut_off()) {
        watch_.reset();
        context_.reset();
        fatal_timer_.set(never);
        handlers_.on_cut_off();
    }
}

} // namespace rdmad
