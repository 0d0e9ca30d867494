#include "compute/circuit/engine/sliced_layout.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "compute/circuit/engine/reachability.hpp"

namespace triptych::circuit {
namespace {

void add_move(SlicedLayout& layout, const CompiledCircuit& compiled, const Site& site, u32 index,
              std::vector<std::vector<u32>>& writers) {
    const Rule& rule = compiled.circuit.rule_set.rules[index];
    for (std::size_t i = 0; i < 9; ++i) {
        const std::size_t at = pattern_index[i];
        const u32 slot = site.slots[i];
        if (rule.tests(at) && compiled.states[slot].size() > 1)
            layout.tested.items.push_back(plane_of(compiled, slot, rule.prev[at]));
        if (!rule.writes(at) || slot == OUTSIDE) continue;
        writers[slot].push_back(static_cast<u32>(layout.moves.size()));
        layout.set.items.push_back(plane_of(compiled, slot, rule.next[at]));
        for (const i8 state : compiled.states[slot]) {
            const bool may_be_left = rule.tests(at) ? state == rule.prev[at] : state != rule.next[at];
            if (may_be_left) layout.cleared.items.push_back(plane_of(compiled, slot, state));
        }
    }
    layout.tested.end_list();
    layout.cleared.end_list();
    layout.set.end_list();
    layout.moves.push_back({index, site.subject});
}

void add_conflicts(SlicedLayout& layout, const CompiledCircuit& compiled,
                   const std::vector<std::vector<u32>>& writers) {
    std::vector<u32> slot_of_plane;
    for (u32 slot = 0; slot < compiled.initial.size(); ++slot)
        slot_of_plane.resize(compiled.states.starts[slot + 1], slot);
    const auto exclusive = [&](u32 first, u32 second) {
        return std::ranges::any_of(layout.tested[first], [&](u32 a) {
            return std::ranges::any_of(layout.tested[second],
                                       [&](u32 b) { return a != b && slot_of_plane[a] == slot_of_plane[b]; });
        });
    };

    std::map<std::pair<u32, u32>, u32> rule_pairs;
    std::vector<u32> last_met(layout.moves.size(), UINT32_MAX);
    for (u32 move = 0; move < layout.moves.size(); ++move) {
        for (const u32 plane : layout.set[move]) {
            for (const u32 other : writers[slot_of_plane[plane]]) {
                if (other <= move || std::exchange(last_met[other], move) == move || exclusive(move, other))
                    continue;
                const u32 rule = layout.moves[move].rule;
                const u32 other_rule = layout.moves[other].rule;
                if (rule == other_rule) {
                    layout.self_conflicts.push_back({move, other, 0});
                    continue;
                }
                const u32 pair =
                    rule_pairs.emplace(std::minmax(rule, other_rule), rule_pairs.size()).first->second;
                layout.conflicts.push_back(
                    {rule < other_rule ? move : other, rule < other_rule ? other : move, pair});
            }
        }
    }
    layout.rule_pairs = static_cast<u32>(rule_pairs.size());
}

}  // namespace

u32 plane_of(const CompiledCircuit& compiled, u32 slot, i8 state) {
    const std::span states = compiled.states[slot];
    const auto found = std::ranges::find(states, state);
    return found == states.end() ? SlicedLayout::no_plane
                                 : compiled.states.starts[slot] + static_cast<u32>(found - states.begin());
}

SlicedLayout::SlicedLayout(const CompiledCircuit& compiled) {
    std::vector<std::vector<u32>> writers(compiled.initial.size());
    for (std::size_t index = 0; index < compiled.sites.size(); ++index) {
        const Site& site = compiled.sites[index];
        for_each_bit(compiled.site_rules[index],
                     [&](u32 bit) { add_move(*this, compiled, site, site.bank * BANK_SIZE + bit, writers); });
    }
    add_conflicts(*this, compiled, writers);
    for (const u32 slot : compiled.convertible) {
        for (const i8 state : compiled.states[slot]) {
            const i8 converted = compiled.converted[static_cast<u8>(state)];
            if (converted != state)
                conversions.push_back({plane_of(compiled, slot, state), plane_of(compiled, slot, converted)});
        }
    }
}

}  // namespace triptych::circuit
