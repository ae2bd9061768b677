#pragma once

#include "bus/authority.hpp"
#include "bus/encoding.hpp"

namespace rdmad::bus {

// What every object on the bus works with. All of it outlives them.
struct Backend {
    Connection& connection;
    Controller& controller;
    Authority& authority;
    Calls& calls;
};

// One generated interface at one path. Several can share a path, which keeps their members' names apart.
// The final class registers itself once it is whole.
template <typename Adaptor>
class Exported : public sdbus::AdaptorInterfaces<Adaptor> {
public:
    sdbus::IObject& object() { return this->getObject(); }

protected:
    Exported(Backend& backend, sdbus::ObjectPath path)
        : sdbus::AdaptorInterfaces<Adaptor>(backend.connection.get(), std::move(path)), backend_(backend)
    {
    }

    Backend& backend() const { return backend_; }
    Controller& controller() const { return backend_.controller; }
    // Replies are written straight into the message, so the generated Result goes unused.
    Call defer() { return backend_.calls.defer(object()); }
    void emit(const Changes& changes) { changes.emit(object(), Adaptor::INTERFACE_NAME); }

    // This object may be gone by the time that `allowed` is called.
    void authorize(const char* action, const std::function<void(Controller&, const Call&)>& allowed)
    {
        const Call call = defer();
        backend_.authority.check(call, action,
                                 [&controller = controller(), call, allowed] { allowed(controller, call); });
    }

private:
    Backend& backend_;
};

} // namespace rdmad::bus
