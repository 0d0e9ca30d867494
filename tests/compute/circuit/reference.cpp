#include "tests/compute/circuit/reference.hpp"

#include <algorithm>
#include <numeric>

#include "compute/circuit/engine/stream.h"

namespace triptych::circuit::reference {
namespace {

Point neighbour(Point centre, std::size_t at) {
    return {centre.x + static_cast<i32>(at % 3) - 1, centre.y + static_cast<i32>(at / 3) - 1};
}

bool matches(const CellSpace& space, const Rule& rule, Point centre) {
    for (std::size_t at = 0; at < 9; ++at) {
        const bool is_corner = at == 0 || at == 2 || at == 6 || at == 8;
        if (is_corner && rule.prev[at] == 0) continue;
        const Point point = neighbour(centre, at);
        if ((space.contains(point) ? space.cells[space.index_of(point)] : 0) != rule.prev[at]) return false;
    }
    return true;
}

using WriteSet = std::vector<std::pair<u32, i8>>;

std::vector<WriteSet> surviving_matches(const CellSpace& space, const Rule& rule, u32 index,
                                        const Survives& survives) {
    std::vector<WriteSet> found;
    for (Point centre = space.origin; space.contains(centre); centre = {space.origin.x, centre.y + 1}) {
        for (; space.contains(centre); ++centre.x) {
            if (!matches(space, rule, centre) || !survives(index, centre)) continue;
            WriteSet& writes = found.emplace_back();
            for (std::size_t at = 0; at < 9; ++at) {
                if (space.contains(neighbour(centre, at)) && rule.next[at] != rule.prev[at] &&
                    rule.next[at] != -1)
                    writes.emplace_back(space.index_of(neighbour(centre, at)), rule.next[at]);
            }
        }
    }
    return found;
}

void convert(CellSpace& space, const std::vector<Conversion>& conversions) {
    for (i8& cell : space.cells) {
        const i8 before = cell;
        for (const auto& [from, to, place] : conversions) cell = from == before ? to : cell;
    }
}

}  // namespace

std::vector<u32> apply_rules(CellSpace& space, const std::vector<Rule>& rules, const std::vector<u32>& order,
                             const Survives& survives) {
    const CellSpace start = space;
    std::vector<u32> fired;
    std::vector<bool> is_written(space.cells.size());
    for (const u32 rule : order) {
        std::vector<WriteSet> found = surviving_matches(start, rules[rule], rule, survives);
        std::vector<int> writers(found.empty() ? 0 : space.cells.size());
        for (const WriteSet& writes : found) {
            for (const auto& write : writes) ++writers[write.first];
        }
        std::erase_if(found, [&](const WriteSet& writes) {
            return std::ranges::any_of(
                writes, [&](auto write) { return writers[write.first] > 1 || is_written[write.first]; });
        });
        for (const WriteSet& writes : found) {
            for (const auto& [cell, state] : writes) {
                space.cells[cell] = state;
                is_written[cell] = true;
            }
        }
        const auto changes = [](i8 prev, i8 next) { return prev != next && next != -1; };
        if (!std::ranges::equal(rules[rule].prev, rules[rule].next, std::not_fn(changes)))
            fired.insert(fired.end(), found.size(), rule);
    }
    return fired;
}

std::vector<u32> step(CellSpace& space, const Circuit& circuit, const Dynamics& dynamics, u64 seed, u64 trial,
                      u64 step) {
    const StepKey key = step_key(bitslice_key(seed, trial / BITSLICE_TRIALS), step);
    const auto trial_bit = static_cast<u32>(trial % BITSLICE_TRIALS);
    const auto passes = [&](u32 subject, u32 purpose, double probability) {
        return bernoulli(key, trial_bit, subject, purpose, static_cast<u64>(probability * 0x1p63));
    };

    const std::vector<Rule>& rules = circuit.rule_set.rules;
    std::vector<u32> order(rules.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](u32 rule) { return order_key(key, trial_bit, rule); });
    const std::vector<u32> fired_rules = apply_rules(space, rules, order, [&](u32 rule, Point point) {
        const double probability = std::clamp(
            rules[rule].probability + static_cast<double>(trial) * rules[rule].per_trial, 0.0, 1.0);
        return passes(cell_subject(point.x, point.y), RULE_PURPOSE(rule),
                      dynamics.global_probability * probability);
    });

    if (dynamics.conversion_interval != 0 && step % dynamics.conversion_interval == 0)
        convert(space, circuit.rule_set.conversions);

    std::vector<u32> fired;
    for (u32 index = 0; index < circuit.events.size(); ++index) {
        const Event& event = circuit.events[index];
        const auto now = static_cast<i64>(step);
        const bool is_due = now >= event.first_step && (event.last_step < 0 || now <= event.last_step);
        if (is_due && space.cells[space.index_of(event.watched)] == event.watched_state &&
            passes(index, EVENT_PURPOSE, event.probability))
            fired.push_back(index);
    }
    for (const u32 index : fired)
        space.cells[space.index_of(circuit.events[index].written)] = circuit.events[index].written_state;
    for (const u32 rule : fired_rules) fired.push_back(static_cast<u32>(circuit.events.size()) + rule);
    return fired;
}

}  // namespace triptych::circuit::reference
