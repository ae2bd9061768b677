#pragma once

#include "base/time.hpp"
#include "model/counter_catalog.hpp"
#include "model/record.hpp"

#include <memory>
#include <set>

namespace rdmad {

// One sweep over the counters of a port, as the kernel gave them.
struct CounterReading {
    Time time;
    std::shared_ptr<const CounterLayout> layout;
    std::vector<std::optional<uint64_t>> values;
    std::map<std::string, bool> optional;
    std::optional<Duration> lifespan;
    // Why a whole set is missing.
    std::string error;

    template <typename Visitor>
    void for_each(CounterSet set, Visitor visit) const
    {
        for (size_t i = 0; i < values.size(); ++i)
            if (values[i] && layout->counters[i].set == set)
                visit(layout->counters[i].name, *values[i]);
    }
    Counts counts(CounterSet set) const;
};

struct TrafficSample {
    std::optional<uint64_t> total;
    // Totals of different epochs have a reset between them, and so no difference.
    uint32_t epoch = 0;
    std::optional<double> per_second;
};

struct CounterSample : CounterReading {
    PerTraffic<TrafficSample> traffic;
    std::vector<std::string> saturated;
    std::vector<std::string> saturated_errors;

    bool taken() const { return layout != nullptr; }
    void set_rates_since(const CounterSample& earlier);
};

struct CounterNews {
    Counts error_increases;
    std::set<std::string> resets;
};

// Follows the readings of one port, and tells a wrap from a reset.
class CounterMeter {
public:
    CounterSample add(CounterReading reading);
    // What happened since the last call.
    CounterNews take_news();

private:
    struct Track {
        std::optional<uint64_t> last;
        Time time;
        uint64_t wrapped = 0;
        double per_second = 0;
        uint32_t breaks = 0;
        bool proven_wide = false;
        // A PMA that answers with a bad status reads as zero, and later as before.
        std::optional<uint64_t> before_zero;
    };

    void adopt(const std::shared_ptr<const CounterLayout>& layout);
    bool is_back_from_zero(const CounterReading& reading) const;
    void advance(const CounterInfo& info, Track& track, uint64_t value, Time time, bool back_from_zero);
    bool is_saturated(size_t position) const;
    TrafficSample traffic(const std::vector<size_t>& positions, const CounterReading& reading) const;

    std::shared_ptr<const CounterLayout> layout_;
    std::vector<Track> tracks_;
    CounterNews news_;
};

} // namespace rdmad
