#pragma once

#include "kernel/counter_files.hpp"
#include "kernel/nldev.hpp"

namespace rdmad::kernel {

// What the counter readers of all devices share.
class CounterCommons {
public:
    explicit CounterCommons(long most_open_files);

    FileAllowance& allowance() { return allowance_; }
    // Ports of one kind share a layout.
    std::shared_ptr<const CounterLayout> layout_of(const std::vector<CounterName>& names,
                                                   const std::string& driver);

private:
    FileAllowance allowance_;
    std::mutex mutex_;
    std::multimap<std::string, std::weak_ptr<const CounterLayout>> layouts_by_driver_;
};

// The counters of one port, or those of the device itself.
class CounterReader {
public:
    // Without `nldev`, `device` is in a copy of /sys.
    CounterReader(CounterCommons& commons, Nldev* nldev, DeviceIndex index, Scope scope);

    CounterReading read(const Directory& device, const std::string& driver,
                        const std::function<void()>& on_progress);

private:
    // Gives false if the values must come from sysfs.
    bool query_driver_counters(const Directory& device);

    CounterCommons& commons_;
    Nldev* nldev_;
    DeviceIndex index_;
    Scope scope_;
    std::string path_;
    CounterFiles standard_;
    CounterFiles legacy_;
    CounterFiles driver_files_;

    std::vector<HardwareCounter> driver_counters_;
    std::map<std::string, bool> optional_;
    bool may_have_optional_ = true;
    bool too_large_for_nldev_ = false;
    Backoff query_backoff_;
    std::string query_error_;

    std::optional<Duration> lifespan_;
    Time lifespan_due_;
    std::shared_ptr<const CounterLayout> layout_;
};

} // namespace rdmad::kernel
