#include "proxy/bus.hpp"

#include "dbus/names.hpp"

namespace rdmad::client {
namespace {

// dbus-daemon allows a connection 128 outstanding calls, and rdmad bounds its pending replies too.
constexpr size_t max_outstanding_calls = 32;

struct Binding {
    Bus::Handler handler;
    EventLoop* loop;
};

// sd-bus holds the slot, and so the binding, for the length of the call.
int dispatch(sd_bus_message* raw, void* data, sd_bus_error* /*error*/) noexcept
{
    const auto& binding = *static_cast<Binding*>(data);
    try {
        Message message = Message::share(raw);
        binding.handler(message);
    } catch (...) {
        binding.loop->fail(std::current_exception());
    }
    return 0;
}

} // namespace

Bus::Bus(BusKind kind)
{
    sd_bus* bus = nullptr;
    if (kind == BusKind::system)
        check_bus(sd_bus_open_system(&bus), "cannot connect to the system bus");
    else
        check_bus(sd_bus_open_user(&bus), "cannot connect to the session bus");
    bus_.reset(bus);
}

Message Bus::new_call(const std::string& path, const char* interface, const char* member)
{
    sd_bus_message* call = nullptr;
    check_bus(
        sd_bus_message_new_method_call(bus_.get(), &call, names::service, path.c_str(), interface, member));
    return Message::adopt(call);
}

void Bus::set_call_timeout(Duration timeout)
{
    check_bus(sd_bus_set_method_call_timeout(bus_.get(), static_cast<uint64_t>(timeout.count())));
}

Message Bus::call(Message request)
{
    std::vector<Message> requests;
    requests.push_back(std::move(request));
    return std::move(call_all(requests).front());
}

std::vector<Message> Bus::call_all(const std::vector<Message>& requests)
{
    std::vector<Message> replies(requests.size());
    std::vector<Slot> sent;
    size_t answered = 0;
    while (answered < requests.size()) {
        while (sent.size() < requests.size() && sent.size() - answered < max_outstanding_calls) {
            const size_t index = sent.size();
            sent.push_back(call_async(requests[index], [&, index](Message& reply) noexcept {
                replies[index] = std::move(reply);
                ++answered;
            }));
        }
        if (check_bus(sd_bus_process(bus_.get(), nullptr)) > 0)
            continue;
        if (const int result = sd_bus_wait(bus_.get(), UINT64_MAX); result != -EINTR)
            check_bus(result);
    }
    return replies;
}

void Bus::attach(EventLoop& loop)
{
    loop_ = &loop;
    // Closing on exit flushes first, which blocks if the bus does not read.
    check_bus(sd_bus_set_close_on_exit(bus_.get(), 0));
    check_bus(sd_bus_attach_event(bus_.get(), loop.get(), SD_EVENT_PRIORITY_NORMAL));
    disconnected_ = match("type='signal',sender='org.freedesktop.DBus.Local',member='Disconnected'",
                          [](Message&) { throw BusError{"lost the connection to the bus"}; });
}

template <typename Register>
Slot Bus::add_handler(Handler handler, Register register_with)
{
    auto binding = std::make_unique<Binding>(Binding{std::move(handler), loop_});
    sd_bus_slot* slot = nullptr;
    check_bus(register_with(&slot, binding.get()));
    sd_bus_slot_set_userdata(slot, binding.release());
    sd_bus_slot_set_destroy_callback(slot, [](void* data) { delete static_cast<Binding*>(data); });
    return Slot{slot};
}

Slot Bus::call_async(const Message& request, Handler on_reply)
{
    return add_handler(std::move(on_reply), [&](sd_bus_slot** slot, Binding* binding) {
        return sd_bus_call_async(bus_.get(), slot, request.get(), dispatch, binding, 0);
    });
}

Slot Bus::match(const std::string& rule, Handler on_signal)
{
    return add_handler(std::move(on_signal), [&](sd_bus_slot** slot, Binding* binding) {
        return sd_bus_add_match_async(bus_.get(), slot, rule.c_str(), dispatch, nullptr, binding);
    });
}

} // namespace rdmad::client
