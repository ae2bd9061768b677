#include "kernel/counter_reader.hpp"

#include "kernel/sysfs_device.hpp"

#include <system_error>

#include <sys/resource.h>

namespace rdmad::kernel {
namespace {

constexpr long descriptors_for_the_rest = 512;
constexpr Duration lifespan_read_interval = 5s;

long spare_descriptors()
{
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    return static_cast<long>(std::min<rlim_t>(limit.rlim_cur, INT32_MAX) / 2) - descriptors_for_the_rest;
}

} // namespace

CounterCommons::CounterCommons(long most_open_files)
    : allowance_(std::min(most_open_files, spare_descriptors()))
{
}

std::shared_ptr<const CounterLayout> CounterCommons::layout_of(const std::vector<CounterName>& names,
                                                               const std::string& driver)
{
    const std::scoped_lock lock{mutex_};
    std::erase_if(layouts_by_driver_, [](const auto& entry) { return entry.second.expired(); });
    for (auto [entry, end] = layouts_by_driver_.equal_range(driver); entry != end; ++entry)
        if (auto layout = entry->second.lock();
            layout &&
            std::equal(names.begin(), names.end(), layout->counters.begin(), layout->counters.end()))
            return layout;
    auto layout = std::make_shared<const CounterLayout>(names, driver);
    layouts_by_driver_.emplace(driver, layout);
    return layout;
}

CounterReader::CounterReader(CounterCommons& commons, Nldev* nldev, DeviceIndex index, Scope scope)
    : commons_(commons), nldev_(nldev), index_(index), scope_(scope),
      path_(scope ? port_path(*scope, "") : ""), standard_(path_ + "counters", commons.allowance()),
      legacy_(path_ + "counters_ext", commons.allowance()),
      driver_files_(path_ + "hw_counters", commons.allowance())
{
}

bool CounterReader::query_driver_counters(const Directory& device)
{
    // nldev cannot reach the device's own set.
    if (nldev_ == nullptr || !scope_)
        return false;

    if (may_have_optional_) {
        optional_.clear();
        try {
            for (const HardwareCounter& counter : nldev_->counter_status(index_, *scope_))
                if (counter.enabled)
                    optional_.emplace(counter.name, *counter.enabled);
            may_have_optional_ = !optional_.empty();
        } catch (const std::system_error& error) {
            may_have_optional_ =
                error.code() != std::errc::invalid_argument && error.code() != std::errc::message_size;
        }
    }

    for (HardwareCounter& counter : driver_counters_)
        counter.value.reset();
    if (too_large_for_nldev_ || !query_backoff_.allows(now()))
        return !too_large_for_nldev_;
    try {
        driver_counters_ = nldev_->counter_values(index_, *scope_);
        query_backoff_.succeed();
        query_error_.clear();
    } catch (const std::system_error& error) {
        too_large_for_nldev_ = error.code() == std::errc::message_size;
        query_backoff_.fail(now());
        // A port without such counters fails in the same way.
        if (query_backoff_.confirmed() && device.status(path_ + "hw_counters"))
            query_error_ = error.code().message();
    }
    return !too_large_for_nldev_;
}

CounterReading CounterReader::read(const Directory& device, const std::string& driver,
                                   const std::function<void()>& on_progress)
{
    const bool is_copy = nldev_ == nullptr;
    const bool queried = query_driver_counters(device);
    if (!queried)
        driver_files_.read(device, is_copy, on_progress);
    if (scope_) {
        standard_.read(device, is_copy, on_progress);
        legacy_.read(device, is_copy, on_progress);
    }

    CounterReading reading{.time = now(), .optional = optional_};
    const auto for_each = [&](auto visit) {
        for (const auto& file : standard_.files())
            visit(CounterSet::standard, file);
        for (const auto& file : legacy_.files())
            visit(CounterSet::legacy, file);
        for (const auto& file : driver_files_.files())
            visit(CounterSet::driver, file);
        for (size_t i = 0; queried && i < driver_counters_.size(); ++i)
            visit(CounterSet::driver, driver_counters_[i]);
    };
    bool same_layout = layout_ != nullptr;
    reading.values.reserve(same_layout ? layout_->counters.size() : 0);
    for_each([&](CounterSet set, const auto& counter) {
        const size_t i = reading.values.size();
        same_layout = same_layout && i < layout_->counters.size() && layout_->counters[i].set == set &&
                      layout_->counters[i].name == counter.name;
        reading.values.push_back(counter.value);
    });
    if (!same_layout || reading.values.size() != layout_->counters.size()) {
        std::vector<CounterName> names;
        for_each([&](CounterSet set, const auto& counter) { names.push_back({set, counter.name}); });
        layout_ = commons_.layout_of(names, driver);
    }
    reading.layout = layout_;

    if (reading.time >= lifespan_due_) {
        const auto milliseconds = read_number(device, path_ + "hw_counters/lifespan");
        lifespan_ = milliseconds ? std::optional<Duration>{*milliseconds * 1ms} : std::nullopt;
        lifespan_due_ = reading.time + lifespan_read_interval;
    }
    reading.lifespan = lifespan_;
    for (std::string error : {standard_.error(), queried ? query_error_ : driver_files_.error()})
        if (!error.empty())
            reading.error = std::move(error);
    return reading;
}

} // namespace rdmad::kernel
