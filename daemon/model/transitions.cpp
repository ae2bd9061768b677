#include "model/transitions.hpp"

namespace rdmad {
namespace {

constexpr Duration contradiction_lifetime = 5s;
constexpr Duration longest_overtaking = 500ms;

} // namespace

void Transitions::announce(bool active, Time time)
{
    Transitions one;
    one.changes_ = 1;
    one.last_ = active;
    one.last_time_ = time;
    append(one);
}

void Transitions::append(const Transitions& later)
{
    if (later.empty())
        return;
    if (contradicted_ && later.last_time_ - last_time_ > contradiction_lifetime)
        changes_ = 0;
    const bool repeats = !empty() && later.first() == last_;
    changes_ += later.changes_ - (repeats ? 1 : 0);
    last_ = later.last_;
    last_time_ = later.last_time_;
    contradicted_ = false;
}

uint32_t Transitions::moves_from(bool was_active) const
{
    return empty() || contradicted_ ? 0 : changes_ - (first() == was_active ? 1 : 0);
}

uint32_t Transitions::settle(bool was_active, bool is_active, Time time)
{
    // With nothing new, a waiting announcement is either borne out or goes on waiting.
    if (contradicted_) {
        if (last_ == is_active)
            *this = {};
        return 0;
    }
    uint32_t moves = moves_from(was_active);
    const bool keep_last = moves > 0 && last_ != is_active;
    moves -= keep_last ? 1 : 0;
    changes_ = keep_last ? 1 : 0;
    last_time_ = time;
    contradicted_ = keep_last;
    return moves / 2;
}

void EventReorderer::announce(bool active, Time time, Transitions& transitions)
{
    const bool repeats = active == last_;
    std::optional<Time>& other_half = active ? spare_down_ : spare_up_;
    if (last_ && other_half && time - *other_half <= longest_overtaking) {
        other_half.reset();
        transitions.announce(false, time);
        transitions.announce(true, time);
        return;
    }
    if (repeats)
        (active ? spare_up_ : spare_down_) = time;
    transitions.announce(last_ = active, time);
}

} // namespace rdmad
