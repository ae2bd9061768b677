#include "proxy/event_feed.hpp"

#include "proxy/calls.hpp"

#include <algorithm>

namespace rdmad::client {

EventFeed::EventFeed(Bus& bus, std::optional<uint64_t> after, Listener listener)
    : bus_(bus), listener_(std::move(listener)), cursor_(after.value_or(UINT64_MAX))
{
}

void EventFeed::follow(const Manager& manager)
{
    if (instance_ != manager.instance_id) {
        cursor_ = instance_.empty() ? std::min(cursor_, manager.last_sequence) : 0;
        instance_ = manager.instance_id;
        fetching_.reset();
    }
    if (cursor_ < manager.last_sequence && !fetching_)
        catch_up();
}

void EventFeed::receive(const Event& event)
{
    // What is signalled ahead of the history's reply is in that reply.
    if (fetching_ || event.sequence <= cursor_)
        return;
    if (event.sequence == cursor_ + 1)
        deliver(event);
    else
        catch_up();
}

void EventFeed::catch_up()
{
    fetching_ = bus_.call_async(calls::get_history(bus_, instance_, cursor_),
                                [this](Message& reply) { on_page(reply); });
}

void EventFeed::on_page(Message& reply)
{
    fetching_.reset();
    // The next event or snapshot shows the same gap and asks again.
    if (reply.is_error())
        return;
    const auto page = parse<HistoryPage>(reply);
    for (const Event& event : page.events)
        deliver(event);
    if (page.more)
        catch_up();
}

void EventFeed::deliver(const Event& event)
{
    if (event.sequence > cursor_ + 1)
        listener_.missed(event.sequence - cursor_ - 1);
    cursor_ = event.sequence;
    listener_.event(event);
}

} // namespace rdmad::client
