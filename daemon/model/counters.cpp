#include "model/counters.hpp"

#include <utility>

namespace rdmad {
namespace {

constexpr uint64_t two_to_32 = uint64_t{1} << 32;
// A decrease is a wrap if the distance over the top is small, or in keeping with the latest rate.
constexpr double always_plausible_increase = 1 << 24;
constexpr double plausible_speed_up = 8;
// Fifty times the fastest port. Only a counter that jumped gets there.
constexpr double absurd_per_second = 1e13;

bool is_wrap(uint64_t last, uint64_t value, double expected_increase)
{
    if (last >= two_to_32)
        return false;
    const uint64_t increase = two_to_32 - last + value;
    return increase < two_to_32 / 2 &&
           static_cast<double>(increase) <=
               std::max(always_plausible_increase, plausible_speed_up * expected_increase);
}

} // namespace

Counts CounterReading::counts(CounterSet set) const
{
    Counts result;
    for_each(set, [&](const std::string& name, uint64_t value) { result.emplace(name, value); });
    return result;
}

void CounterSample::set_rates_since(const CounterSample& earlier)
{
    for (size_t kind = 0; kind < traffic.size(); ++kind) {
        const TrafficSample& from = earlier.traffic.at(kind);
        TrafficSample& to = traffic.at(kind);
        to.per_second.reset();
        if (!from.total || !to.total || from.epoch != to.epoch || *to.total < *from.total ||
            time <= earlier.time)
            continue;
        const double rate = static_cast<double>(*to.total - *from.total) / to_seconds(time - earlier.time);
        if (rate < absurd_per_second)
            to.per_second = rate;
    }
}

CounterSample CounterMeter::add(CounterReading reading)
{
    adopt(reading.layout);
    const bool back_from_zero = is_back_from_zero(reading);
    CounterSample sample{std::move(reading)};
    for (size_t i = 0; i < tracks_.size(); ++i) {
        const auto& value = sample.values[i];
        if (!value)
            continue;
        const CounterInfo& info = layout_->counters[i];
        advance(info, tracks_[i], *value, sample.time, back_from_zero);
        if (!is_saturated(i))
            continue;
        sample.saturated.push_back(info.name);
        if (info.kind == CounterKind::error)
            sample.saturated_errors.push_back(info.name);
    }
    for (size_t kind = 0; kind < sample.traffic.size(); ++kind)
        sample.traffic.at(kind) = traffic(layout_->traffic.at(kind), sample);
    return sample;
}

CounterNews CounterMeter::take_news()
{
    return std::exchange(news_, {});
}

void CounterMeter::adopt(const std::shared_ptr<const CounterLayout>& layout)
{
    if (layout == layout_)
        return;
    std::vector<Track> tracks(layout->counters.size());
    for (size_t old = 0; old < tracks_.size(); ++old)
        for (size_t i = 0; i < tracks.size(); ++i)
            if (layout->counters[i] == layout_->counters[old])
                tracks[i] = tracks_[old];
    tracks_ = std::move(tracks);
    layout_ = layout;
}

bool CounterMeter::is_back_from_zero(const CounterReading& reading) const
{
    return std::ranges::any_of(layout_->traffic.front(), [&](size_t i) {
        return tracks_[i].before_zero && reading.values[i] >= tracks_[i].before_zero;
    });
}

void CounterMeter::advance(const CounterInfo& info, Track& track, uint64_t value, Time time,
                           bool back_from_zero)
{
    const auto previous = std::exchange(track.last, value);
    const double seconds = to_seconds(time - std::exchange(track.time, time));
    track.proven_wide |= value >= two_to_32;
    if (!previous || info.kind == CounterKind::gauge)
        return;

    uint64_t increase = value - *previous;
    if (value < *previous) {
        const bool may_wrap = !info.saturates() && info.bits != 64 && (info.bits == 32 || !track.proven_wide);
        if (may_wrap && is_wrap(*previous, value, track.per_second * seconds)) {
            increase += two_to_32;
            track.wrapped += two_to_32;
        } else {
            increase = value;
            track.wrapped = 0;
            track.before_zero = value == 0 ? previous : std::nullopt;
            ++track.breaks;
            news_.resets.insert(info.name);
        }
    } else if (value > 0 && track.before_zero) {
        if (value >= *track.before_zero) {
            increase -= back_from_zero ? *track.before_zero : 0;
            ++track.breaks;
        }
        track.before_zero.reset();
    }

    if (seconds > 0)
        track.per_second = static_cast<double>(increase) / seconds;
    if (info.kind == CounterKind::error && increase > 0)
        news_.error_increases[info.name] += increase;
}

bool CounterMeter::is_saturated(size_t position) const
{
    const CounterInfo& info = layout_->counters[position];
    const Track& track = tracks_[position];
    const unsigned bits = info.bits == 0 && info.traffic && !track.proven_wide ? 32 : info.bits;
    return info.saturates() && bits != 0 && track.last == UINT64_MAX >> (64 - bits);
}

TrafficSample CounterMeter::traffic(const std::vector<size_t>& positions, const CounterReading& reading) const
{
    TrafficSample sample;
    uint64_t total = 0;
    for (const size_t i : positions) {
        const auto& value = reading.values[i];
        const uint64_t scale = layout_->counters[i].unit == CounterUnit::words ? 4 : 1;
        uint64_t scaled = 0;
        if (!value || is_saturated(i) ||
            __builtin_mul_overflow(*value + tracks_[i].wrapped, scale, &scaled) ||
            __builtin_add_overflow(total, scaled, &total))
            return {};
        sample.total = total;
        sample.epoch += tracks_[i].breaks;
    }
    return sample;
}

} // namespace rdmad
