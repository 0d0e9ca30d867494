#include "app/worlds/circuit/overlays.hpp"

#include <cmath>

#include "compute/circuit/reach.hpp"

namespace triptych::circuit {

std::vector<i8> share_levels(const Netlist& net, std::span<const u32> counts, u32 most) {
    std::vector<i8> of_slots(counts.size());
    std::ranges::transform(counts, of_slots.begin(), [&](u32 count) {
        return static_cast<i8>(std::ceil(127 * std::sqrt(static_cast<double>(count) / most)));
    });
    std::vector<i8> levels(net.slot_of.size());
    net.expand(of_slots, levels);
    return levels;
}

std::vector<u32> token_counts(const LiveRun& run) {
    const std::vector<i8> slots = run.engine().save();
    std::vector<u32> counts(run.net()->initial.size());
    for (std::size_t start = 0; start < slots.size(); start += counts.size()) {
        for (std::size_t slot = 0; slot < counts.size(); ++slot)
            counts[slot] += static_cast<u32>(slots[start + slot] == token);
    }
    return counts;
}

std::vector<i8> unreachable_levels(const Circuit& circuit) {
    const Netlist net(circuit);
    const CellSpace& space = circuit.space;
    std::vector<i8> levels(space.cells.size());
    for (u32 cell = 0; cell < levels.size(); ++cell) {
        if (space.cells[cell] == wire && !net.may_hold(cell, token)) levels[cell] = dead_level;
    }
    for (std::size_t index = 0; index < net.sites.size(); ++index) {
        // A subject has the low 16 bits of each coordinate, and no side is longer than those count.
        const Site& site = net.sites[index];
        const u32 x = (site.subject - static_cast<u32>(space.origin.x)) & 0xFFFFU;
        const u32 y = ((site.subject >> 16) - static_cast<u32>(space.origin.y)) & 0xFFFFU;
        const std::array<u32, 9> neighbours = neighbours_of(space, y * space.width + x);
        for_each_bit(net.site_rules[index], [&](u32 bit) {
            const Rule& rule = circuit.rule_set.rules[site.bank * BANK_SIZE + bit];
            for (std::size_t i = 0; i < 9; ++i) {
                if (neighbours[i] != no_cell && rule.tests(pattern_index[i]) && levels[neighbours[i]] != 0)
                    levels[neighbours[i]] = supporting_level;
            }
        });
    }
    return levels;
}

}  // namespace triptych::circuit
