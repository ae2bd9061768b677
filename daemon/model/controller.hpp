#pragma once

#include "model/history.hpp"
#include "model/resources.hpp"

#include <functional>
#include <system_error>

namespace rdmad {

struct Failure {
    std::errc code{};
    std::string message;
};

struct Done {};

// Called once, on the loop's thread, now or later.
template <typename T>
using Reply = std::function<void(std::variant<T, Failure>)>;

// What callers can ask beyond reading the model.
class Controller {
public:
    virtual ~Controller() = default;

    virtual const Host& host() const = 0;
    virtual const History& history() const = 0;

    // Calls back once each latest sample is from `oldest` or later, or its device is slow or gone.
    virtual void sample_counters(const std::vector<Address>& addresses, Time oldest,
                                 std::function<void()> done) = 0;
    virtual void refresh(std::function<void()> done) = 0;
    virtual void read_resources(DeviceIndex device, Reply<Resources> reply) = 0;
    virtual void read_qp_counters(const Address& port, Reply<QpCounters> reply) = 0;
    virtual void set_qp_grouping(const Address& port, QpGrouping grouping, Reply<Done> reply) = 0;
    virtual void set_optional_counters(const Address& port, std::map<std::string, bool> changes,
                                       Reply<Done> reply) = 0;
};

} // namespace rdmad
