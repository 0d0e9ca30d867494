#include "compute/circuit/engine/compiled_circuit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "compute/circuit/engine/reachability.hpp"

namespace triptych::circuit {
namespace {

/// The sparse engine keeps a site's number in 24 bits.
constexpr std::size_t max_sites = std::size_t{1} << 24;

/// Slots and sites are numbered tile by tile, so that cells which are close share cache lines.
template <typename Visit>
void for_each_cell(const CellSpace& space, Visit visit) {
    constexpr u32 side = 8;
    for (u32 top = 0; top < space.height; top += side) {
        for (u32 left = 0; left < space.width; left += side) {
            for (u32 y = top; y < std::min(top + side, space.height); ++y) {
                for (u32 x = left; x < std::min(left + side, space.width); ++x) visit(y * space.width + x);
            }
        }
    }
}

/// The sites of a cell, one for each bank that may match there.
struct SiteRange {
    u32 first = 0;
    u32 end = 0;
};

std::size_t bank_count(const CompiledCircuit& compiled) {
    return (compiled.circuit.rule_set.rules.size() + BANK_SIZE - 1) / BANK_SIZE;
}

Writes writes_of(const Rule& rule) {
    Writes writes{};
    writes.is_recorded = static_cast<u8>(rule.is_recorded);
    for (u8 i = 0; i < 9; ++i) {
        if (!rule.writes(pattern_index[i])) continue;
        writes.neighbours[writes.count] = i;
        writes.states[writes.count++] = rule.next[pattern_index[i]];
    }
    // Engines may do two writes without looking at the count.
    if (writes.count == 1) {
        writes.neighbours[1] = writes.neighbours[0];
        writes.states[1] = writes.states[0];
    }
    return writes;
}

void add_rule_tables(CompiledCircuit& compiled) {
    compiled.accepts = accept_tables(compiled.circuit.rule_set.rules);
    for (const Rule& rule : compiled.circuit.rule_set.rules) {
        compiled.writes.push_back(writes_of(rule));
        compiled.varies_by_trial |= rule.per_trial != 0;
    }
    for (u32 byte = 0; byte < 256; ++byte) compiled.converted.push_back(static_cast<i8>(byte));
    for (const auto& [from, to, place] : compiled.circuit.rule_set.conversions)
        compiled.converted[static_cast<u8>(from)] = to;
}

void add_slots(CompiledCircuit& compiled, const Reachability& reach) {
    const auto add_slot = [&](u32 cell, i8 state) {
        const auto slot = static_cast<u32>(compiled.initial.size());
        compiled.initial.push_back(state);
        bool converts = false;
        reach.for_each_state(cell, [&](i8 possible) {
            compiled.states.items.push_back(possible);
            converts |= cell != no_cell && compiled.converted[static_cast<u8>(possible)] != possible;
        });
        compiled.states.end_list();
        if (converts) compiled.convertible.push_back(slot);
        return slot;
    };
    std::array<u32, 256> shared_slot{};
    shared_slot.fill(no_cell);
    shared_slot[vacant] = add_slot(no_cell, vacant);  // OUTSIDE

    const std::vector<i8>& cells = compiled.circuit.space.cells;
    compiled.slot_of.resize(cells.size());
    for_each_cell(compiled.circuit.space, [&](u32 cell) {
        u32& shared = shared_slot[static_cast<u8>(cells[cell])];
        if (!reach.is_written(cell) && shared == no_cell) shared = add_slot(cell, cells[cell]);
        compiled.slot_of[cell] = reach.is_written(cell) ? add_slot(cell, cells[cell]) : shared;
    });
    if (std::ranges::none_of(compiled.circuit.events, &Event::stops)) return;
    compiled.stop_slot = static_cast<u32>(compiled.initial.size());
    compiled.initial.push_back(RUNNING);
    compiled.states.items.insert(compiled.states.items.end(), {RUNNING, STOPPED});
    compiled.states.end_list();
}

/// Counts the sites before any is stored, since those of a circuit that is too large take a gigabyte.
void refuse_too_many_sites(const CompiledCircuit& compiled, const Reachability& reach) {
    const CellSpace& space = compiled.circuit.space;
    if (space.cells.size() * bank_count(compiled) <= max_sites) return;
    std::size_t sites = 0;
    for (u32 cell = 0; cell < space.cells.size(); ++cell) {
        const std::array<u32, 9> neighbours = neighbours_of(space, cell);
        for (u32 bank = 0; bank < bank_count(compiled); ++bank)
            sites += static_cast<std::size_t>(reach.rules_at(neighbours, bank) != 0);
        if (sites > max_sites) {
            throw InputError(
                compiled.circuit.place,
                fmt::format("the circuit is too large: rules can match at more than the limit of {} cells",
                            max_sites));
        }
    }
}

std::vector<SiteRange> add_sites(CompiledCircuit& compiled, const Reachability& reach) {
    const CellSpace& space = compiled.circuit.space;
    std::vector<SiteRange> sites_of(space.cells.size());
    for_each_cell(space, [&](u32 cell) {
        sites_of[cell].first = static_cast<u32>(compiled.sites.size());
        const std::array<u32, 9> neighbours = neighbours_of(space, cell);
        for (u32 bank = 0; bank < bank_count(compiled); ++bank) {
            const u32 rules = reach.rules_at(neighbours, bank);
            if (rules == 0) continue;
            Site site{};
            const Point centre = space.point_of(cell);
            site.subject = cell_subject(centre.x, centre.y);
            site.bank = bank;
            for (std::size_t i = 0; i < 9; ++i)
                site.slots[i] = neighbours[i] == no_cell ? OUTSIDE : compiled.slot_of[neighbours[i]];
            compiled.sites.push_back(site);
            compiled.site_rules.push_back(rules);
        }
        sites_of[cell].end = static_cast<u32>(compiled.sites.size());
    });
    return sites_of;
}

void add_watchers(CompiledCircuit& compiled) {
    const std::vector<Rule>& rules = compiled.circuit.rule_set.rules;
    std::vector<std::array<u32, 9>> testing(bank_count(compiled));
    for (u32 rule = 0; rule < rules.size(); ++rule) {
        for (std::size_t i = 0; i < 9; ++i) {
            testing[rule / BANK_SIZE][i] |= static_cast<u32>(rules[rule].tests(pattern_index[i]))
                                            << rule % BANK_SIZE;
        }
    }
    const auto for_each_watch = [&](auto visit) {
        for (u32 index = 0; index < compiled.sites.size(); ++index) {
            const Site& site = compiled.sites[index];
            for (std::size_t i = 0; i < 9; ++i) {
                if ((compiled.site_rules[index] & testing[site.bank][i]) == 0) continue;
                if (compiled.states[site.slots[i]].size() > 1) visit(site.slots[i], index);
            }
        }
    };
    std::vector<u32>& starts = compiled.watchers.starts;
    starts.assign(compiled.initial.size() + 1, 0);
    for_each_watch([&](u32 slot, u32) { ++starts[slot]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    compiled.watchers.items.resize(starts.back());
    for_each_watch([&](u32 slot, u32 site) { compiled.watchers.items[--starts[slot]] = site; });
}

/// Takes the rules that match nowhere out of the tables. If that leaves none that tests a corner, matching
/// reads only the cross.
void drop_idle_rules(CompiledCircuit& compiled) {
    std::vector<u32> used(bank_count(compiled));
    for (std::size_t site = 0; site < compiled.sites.size(); ++site)
        used[compiled.sites[site].bank] |= compiled.site_rules[site];
    for (u32 entry = 0; entry < compiled.accepts.size(); ++entry) {
        const u32 rules = used[entry / BANK_TABLE_WORDS];
        compiled.accepts[entry] &= rules;
        compiled.tests_corners |= entry % BANK_TABLE_WORDS >= 5 * 256 && compiled.accepts[entry] != rules;
    }
}

/// The cells that two matches of `rule`, `dx` and `dy` apart, both write: a bit for each neighbour of the
/// first. It is 0 if they cannot match at once.
u32 overlapping_writes(const Rule& rule, int dx, int dy) {
    u32 shared = 0;
    for (std::size_t i = 0; i < 9; ++i) {
        const std::size_t here = pattern_index[i];
        const int x = static_cast<int>(here % 3) - dx;
        const int y = static_cast<int>(here / 3) - dy;
        if (x < 0 || x > 2 || y < 0 || y > 2) continue;
        const std::size_t there = static_cast<std::size_t>(y) * 3 + static_cast<std::size_t>(x);
        if (rule.tests(here) && rule.tests(there) && rule.prev[here] != rule.prev[there]) return 0;
        if (rule.writes(here) && rule.writes(there)) shared |= 1U << i;
    }
    return shared;
}

void add_self_conflicts(CompiledCircuit& compiled, const std::vector<SiteRange>& sites_of) {
    struct Overlap {
        int dx, dy;
        u32 bit, neighbours;
    };
    const std::vector<Rule>& rules = compiled.circuit.rule_set.rules;
    std::vector<std::vector<Overlap>> overlaps(bank_count(compiled));  // by bank, then offset
    for (int offset = 0; offset < 25; ++offset) {
        const int dx = offset % 5 - 2;
        const int dy = offset / 5 - 2;
        for (u32 rule = 0; rule < rules.size() && (dx != 0 || dy != 0); ++rule) {
            const u32 shared = overlapping_writes(rules[rule], dx, dy);
            if (shared != 0) overlaps[rule / BANK_SIZE].push_back({dx, dy, 1U << rule % BANK_SIZE, shared});
        }
    }

    const CellSpace& space = compiled.circuit.space;
    const auto link = [&](u32 cell, u32 index, const Overlap& overlap) {
        Site& site = compiled.sites[index];
        const u32 x = cell % space.width + static_cast<u32>(overlap.dx);
        const u32 y = cell / space.width + static_cast<u32>(overlap.dy);
        bool overlaps_inside = false;
        for_each_bit(overlap.neighbours, [&](u32 i) { overlaps_inside |= site.slots[i] != OUTSIDE; });
        if (x >= space.width || y >= space.height || !overlaps_inside) return;
        const SiteRange there = sites_of[y * space.width + x];
        for (u32 other = there.first; other < there.end; ++other) {
            if (compiled.sites[other].bank != site.bank || (compiled.site_rules[other] & overlap.bit) == 0)
                continue;
            if (site.self_conflicts == 0)
                site.self_conflicts = static_cast<u32>(compiled.self_conflicts.size());
            if (compiled.self_conflicts.back().rules == 0 || compiled.self_conflicts.back().site != other)
                compiled.self_conflicts.push_back({other, 0});
            compiled.self_conflicts.back().rules |= overlap.bit;
        }
    };
    compiled.self_conflicts.push_back({});
    for (u32 cell = 0; cell < space.cells.size(); ++cell) {
        for (u32 index = sites_of[cell].first; index < sites_of[cell].end; ++index) {
            for (const Overlap& overlap : overlaps[compiled.sites[index].bank]) {
                if ((compiled.site_rules[index] & overlap.bit) != 0) link(cell, index, overlap);
            }
            if (compiled.sites[index].self_conflicts != 0) compiled.self_conflicts.push_back({});
        }
    }
}

void add_triggers(CompiledCircuit& compiled) {
    for (const Event& event : compiled.circuit.events) {
        compiled.triggers.push_back(
            {.threshold = threshold_of(event.probability),
             .first_step = static_cast<u64>(std::max<i64>(event.first_step, 0)),
             .last_step = event.last_step < 0 ? UINT64_MAX : static_cast<u64>(event.last_step),
             .watched_slot = compiled.slot_of[compiled.circuit.space.index_of(event.watched)],
             .written_slot = compiled.slot_of[compiled.circuit.space.index_of(event.written)],
             .watched_state = event.watched_state,
             .written_state = event.written_state,
             .stops = static_cast<u32>(event.stops),
             .padding = 0});
    }
}

}  // namespace

u64 threshold_of(double probability) {
    return static_cast<u64>(probability * 0x1p63);
}

CompiledCircuit::CompiledCircuit(Circuit source, std::span<const CellState> extra_states)
    : circuit(std::move(source)) {
    add_rule_tables(*this);
    const Reachability reach(circuit, accepts, converted, extra_states);
    refuse_too_many_sites(*this, reach);
    add_slots(*this, reach);
    add_self_conflicts(*this, add_sites(*this, reach));
    drop_idle_rules(*this);
    add_watchers(*this);
    add_triggers(*this);
}

std::vector<u64> CompiledCircuit::thresholds(const Dynamics& dynamics, u64 trial) const {
    std::vector<u64> result;
    result.reserve(writes.size());
    for (const Rule& rule : circuit.rule_set.rules)
        result.push_back(threshold_of(dynamics.global_probability * rule.probability_in(trial)));
    return result;
}

bool CompiledCircuit::update_probabilities(const Circuit& other) {
    const auto rule_shape = [](const Rule& rule) {
        return std::tie(rule.prev, rule.next, rule.per_trial, rule.is_recorded);
    };
    const auto conversion_shape = [](const Conversion& conversion) {
        return std::tie(conversion.from, conversion.to);
    };
    const auto event_shape = [](const Event& event) {
        return std::tie(event.watched, event.written, event.written_state, event.stops);
    };
    if (!std::ranges::equal(circuit.rule_set.rules, other.rule_set.rules, {}, rule_shape, rule_shape) ||
        !std::ranges::equal(circuit.rule_set.conversions, other.rule_set.conversions, {}, conversion_shape,
                            conversion_shape) ||
        !std::ranges::equal(circuit.events, other.events, {}, event_shape, event_shape))
        return false;
    circuit.rule_set = other.rule_set;
    circuit.events = other.events;
    triggers.clear();
    add_triggers(*this);
    return true;
}

bool CompiledCircuit::may_hold(u32 cell, i8 state) const {
    return std::ranges::count(states[slot_of[cell]], state) != 0;
}

void CompiledCircuit::expand(std::span<const i8> slots, std::span<i8> cells) const {
    std::ranges::transform(slot_of, cells.begin(), [&](u32 slot) { return slots[slot]; });
}

}  // namespace triptych::circuit
