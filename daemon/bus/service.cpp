#include "bus/service.hpp"

#include "bus/counters_object.hpp"
#include "bus/device_object.hpp"
#include "bus/manager_object.hpp"
#include "bus/port_object.hpp"
#include "dbus/names.hpp"

namespace rdmad::bus {
namespace {

class Root final : public sdbus::AdaptorInterfaces<sdbus::ObjectManager_adaptor> {
public:
    explicit Root(Connection& connection)
        : AdaptorInterfaces(connection.get(), sdbus::ObjectPath{names::root_path})
    {
        registerAdaptor();
    }
    ~Root() { unregisterAdaptor(); }
};

struct DeviceObjects {
    DeviceObjects(Backend& backend, const Device& model) : device(backend, model)
    {
        for (const auto& [number, port] : model.ports)
            ports.try_emplace(number, backend, model.info.index, port);
        for (const auto& [scope, samples] : model.counters)
            counters.try_emplace(scope, backend, Address{model.info.index, scope}, samples);
    }

    DeviceObject device;
    std::map<PortNumber, PortObject> ports;
    std::map<Scope, CountersObject> counters;
};

class Service final : public Publisher {
public:
    Service(Connection& connection, Controller& controller, bool serves_kernel,
            std::function<std::string()> reload)
        : authority_(connection), backend_{connection, controller, authority_, calls_}, root_(connection),
          manager_(backend_, serves_kernel, std::move(reload))
    {
        for (const auto& [index, device] : controller.host().devices)
            devices_.try_emplace(index, backend_, device);
    }

    // Each of these signals covers all the interfaces at its path.
    void device_added(const Device& device) override
    {
        DeviceObjects& objects = devices_.try_emplace(device.info.index, backend_, device).first->second;
        objects.device.object().emitInterfacesAddedSignal();
        for (auto& [number, port] : objects.ports)
            port.object().emitInterfacesAddedSignal();
    }

    void device_removed(const Device& device) override
    {
        DeviceObjects& objects = devices_.at(device.info.index);
        for (auto& [number, port] : objects.ports)
            port.object().emitInterfacesRemovedSignal();
        objects.device.object().emitInterfacesRemovedSignal();
        devices_.erase(device.info.index);
    }

    void device_changed(const DeviceInfo& before) override
    {
        devices_.at(before.index).device.changed_from(before);
    }

    void port_changed(DeviceIndex device, const Port& before) override
    {
        devices_.at(device).ports.at(before.number).changed_from(before);
    }

    void counters_changed(const Address& address, const CounterSample& before) override
    {
        devices_.at(address.device).counters.at(address.port).changed_from(before);
    }

    void host_changed(const HostInfo& before) override { manager_.changed_from(before); }
    void event(const Event& event) override { manager_.emit_event(event); }

private:
    Authority authority_;
    Calls calls_;
    Backend backend_;
    Root root_;
    ManagerObject manager_;
    std::map<DeviceIndex, DeviceObjects> devices_;
};

} // namespace

std::unique_ptr<Publisher> export_model(Connection& connection, Controller& controller, bool serves_kernel,
                                        std::function<std::string()> reload)
{
    return std::make_unique<Service>(connection, controller, serves_kernel, std::move(reload));
}

} // namespace rdmad::bus
