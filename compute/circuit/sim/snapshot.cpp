#include "compute/circuit/sim/snapshot.hpp"

#include <cmath>

#include "compute/circuit/model/change.hpp"

namespace triptych::circuit {
namespace {

u32 tiles_that_fit(Box space, u32 wanted) {
    const i64 cells = (space.width() + TrialGrid::gap) * (space.height() + TrialGrid::gap);
    const i64 in_a_row = max_side / (std::max(space.width(), space.height()) + TrialGrid::gap);
    return static_cast<u32>(
        std::clamp<i64>(std::min((i64{1} << 23) / cells, in_a_row * in_a_row), 1, wanted));
}

}  // namespace

TrialGrid::TrialGrid(Box of_space, u32 wanted)
    : space(of_space),
      count(tiles_that_fit(of_space, wanted)),
      columns(static_cast<u32>(std::ceil(std::sqrt(count)))) {}

Box TrialGrid::tile(u32 index) const {
    const Point shift{static_cast<i32>(index % columns * (space.width() + gap)),
                      static_cast<i32>(index / columns * (space.height() + gap))};
    return {space.low + shift, space.high + shift};
}

Box TrialGrid::bounds() const {
    return space.with(tile(columns - 1).high).with(tile(count - 1).high);
}

std::optional<u32> TrialGrid::tile_at(Point point) const {
    for (u32 index = 0; index < count; ++index) {
        if (tile(index).contains(point)) return index;
    }
    return std::nullopt;
}

Totals Totals::carried(const Circuit& from, const Circuit& to) const {
    constexpr std::size_t max_counted_events = 256;  // each frame reads their totals back
    Totals carried{std::vector<u64>(std::min(to.events.size(), max_counted_events)),
                   std::vector<u64>(to.rule_set.rules.size())};
    const auto carry = [](const auto& old_ones, const auto& old_totals, const auto& new_ones,
                          auto& new_totals, auto key_of) {
        std::multimap<decltype(key_of(old_ones[0])), u64> known;
        for (std::size_t i = 0; i < old_totals.size(); ++i) known.emplace(key_of(old_ones[i]), old_totals[i]);
        for (std::size_t i = 0; i < new_totals.size(); ++i) {
            const auto [first, end] = known.equal_range(key_of(new_ones[i]));
            if (first != end) new_totals[i] = known.extract(first).mapped();
        }
    };
    carry(from.events, events, to.events, carried.events,
          [](const Event& event) { return std::string_view(event.name); });
    carry(from.rule_set.rules, rules, to.rule_set.rules, carried.rules,
          [](const Rule& rule) { return std::tuple(rule.id, rule.prev, rule.next); });
    return carried;
}

std::string state_name(i8 state) {
    constexpr std::array names{"recycle bin", "vacant", "wire", "token"};
    return state >= recycle_bin && state <= token ? names[static_cast<std::size_t>(state + 1)]
                                                  : "state " + std::to_string(state);
}

}  // namespace triptych::circuit
