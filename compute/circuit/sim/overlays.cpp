#include "compute/circuit/sim/overlays.hpp"

#include <cmath>

#include "compute/circuit/engine/reachability.hpp"

namespace triptych::circuit {
namespace {

/// The rules of a bank that could match at a cell if any wire that is out of reach were erased.
u32 rules_after_erasing(const CompiledCircuit& compiled, const std::vector<i8>& levels,
                        const std::array<u32, 9>& neighbours, std::span<const u32> accepts) {
    u32 rules = UINT32_MAX;
    for (std::size_t i = 0; i < 9 && rules != 0; ++i) {
        const u32 cell = neighbours[i];
        u32 accepting = cell == no_cell || levels[cell] != 0 ? accepts[i * 256 + static_cast<u8>(vacant)] : 0;
        for (const i8 state : compiled.states[cell == no_cell ? OUTSIDE : compiled.slot_of[cell]])
            accepting |= accepts[i * 256 + static_cast<u8>(state)];
        rules &= accepting;
    }
    return rules;
}

/// Wire is also needed where it keeps a rule from matching, as the stub of a ratchet does.
void mark_blocking_wire(const CompiledCircuit& compiled, std::vector<i8>& levels) {
    const std::vector<Rule>& rules = compiled.circuit.rule_set.rules;
    const std::vector<u32> accepts = accept_tables(rules);
    for (u32 centre = 0; centre < levels.size(); ++centre) {
        const std::array<u32, 9> neighbours = neighbours_of(compiled.circuit.space, centre);
        const auto is_dead = [&](u32 cell) { return cell != no_cell && levels[cell] == dead_level; };
        if (std::ranges::none_of(neighbours, is_dead)) continue;
        for (std::size_t bank = 0; bank * BANK_SIZE < rules.size(); ++bank) {
            const auto table = std::span(accepts).subspan(bank * BANK_TABLE_WORDS, BANK_TABLE_WORDS);
            for_each_bit(rules_after_erasing(compiled, levels, neighbours, table), [&](u32 bit) {
                const Rule& rule = rules[bank * BANK_SIZE + bit];
                for (std::size_t i = 0; i < 5; ++i) {
                    if (is_dead(neighbours[i]) && rule.prev[pattern_index[i]] == vacant)
                        levels[neighbours[i]] = supporting_level;
                }
            });
        }
    }
}

}  // namespace

std::vector<i8> fraction_levels(const CompiledCircuit& compiled, std::span<const u32> counts, u32 total) {
    std::vector<i8> of_slots(counts.size());
    std::ranges::transform(counts, of_slots.begin(), [&](u32 count) {
        return static_cast<i8>(std::ceil(127 * std::sqrt(static_cast<double>(count) / total)));
    });
    std::vector<i8> levels(compiled.slot_of.size());
    compiled.expand(of_slots, levels);
    return levels;
}

std::vector<u32> token_counts(const LiveRun& run) {
    const std::vector<i8> slots = run.engine().save();
    std::vector<u32> counts(run.compiled()->initial.size());
    for (std::size_t start = 0; start < slots.size(); start += counts.size()) {
        for (std::size_t slot = 0; slot < counts.size(); ++slot)
            counts[slot] += static_cast<u32>(slots[start + slot] == token);
    }
    return counts;
}

std::vector<i8> unreachable_levels(const Circuit& circuit) {
    const CompiledCircuit compiled(without_watching_events(circuit));
    const CellSpace& space = circuit.space;
    std::vector<i8> levels(space.cells.size());
    for (u32 cell = 0; cell < levels.size(); ++cell) {
        if (space.cells[cell] == wire && !compiled.may_hold(cell, token)) levels[cell] = dead_level;
    }
    for (std::size_t index = 0; index < compiled.sites.size(); ++index) {
        // A subject has the low 16 bits of each coordinate, and no side is longer than those count.
        const Site& site = compiled.sites[index];
        const u32 x = (site.subject - static_cast<u32>(space.origin.x)) & 0xFFFFU;
        const u32 y = ((site.subject >> 16) - static_cast<u32>(space.origin.y)) & 0xFFFFU;
        const std::array<u32, 9> neighbours = neighbours_of(space, y * space.width + x);
        for_each_bit(compiled.site_rules[index], [&](u32 bit) {
            const Rule& rule = circuit.rule_set.rules[site.bank * BANK_SIZE + bit];
            for (std::size_t i = 0; i < 9; ++i) {
                if (neighbours[i] != no_cell && rule.tests(pattern_index[i]) && levels[neighbours[i]] != 0)
                    levels[neighbours[i]] = supporting_level;
            }
        });
    }
    mark_blocking_wire(compiled, levels);
    return levels;
}

}  // namespace triptych::circuit
