#pragma once

#include "proxy/calls.hpp"

namespace rdmad::client {

// What the names on a command line stand for.
struct Selection {
    // Only those ports, and their devices. With no names, everything.
    Inventory inventory;
    // The ports of each name.
    std::vector<Paths> matches;
    std::vector<std::string> unmatched;
};

// Takes two round trips, whatever the size of the host.
Selection select_existing(Bus& bus, const std::vector<std::string>& names);
// The same, but throws for a name that matches nothing.
Selection select(Bus& bus, const std::vector<std::string>& names);
// The path of the one port that `name` matches. Throws, naming them, if there are several.
ObjectPath select_one_port(Bus& bus, const std::string& name);

// The objects that could not be asked. They are reported last, so that they hide none of the others.
class Failures {
public:
    void add(std::string object, const BusError& error)
    {
        objects_[error.what()].push_back(std::move(object));
    }
    void throw_if_any() const;

private:
    std::map<std::string, std::vector<std::string>> objects_;
};

// Makes one call for each item, all in one round trip, and passes each item with its result to `use`.
// An object that has been removed in the meantime is left out.
template <typename Result, typename Item, typename MakeCall, typename Use>
[[nodiscard]] Failures ask_each(Bus& bus, const std::vector<Item>& items, MakeCall make_call, Use use)
{
    std::vector<Message> requests;
    requests.reserve(items.size());
    for (const Item& item : items)
        requests.push_back(make_call(bus, *item.path));
    std::vector<Message> replies = bus.call_all(requests);
    Failures failures;
    for (size_t i = 0; i < items.size(); ++i) {
        if (!replies[i].is_error())
            use(items[i], parse<Result>(replies[i]));
        else if (!replies[i].is_unknown_object())
            failures.add(items[i].name(), replies[i].error());
    }
    return failures;
}

} // namespace rdmad::client
