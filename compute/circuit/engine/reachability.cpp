#include "compute/circuit/engine/reachability.hpp"

#include "compute/circuit/engine/tables.h"

namespace triptych::circuit {
namespace {

std::array<bool, 256> states_in(const Circuit& circuit) {
    std::array<bool, 256> occurs{};
    const auto add = [&](i8 state) { occurs[static_cast<u8>(state)] = true; };
    for (const i8 state : circuit.space.cells) add(state);
    for (const Event& event : circuit.events) add(event.written_state);
    for (const Conversion& conversion : circuit.rule_set.conversions) add(conversion.to);
    for (const Rule& rule : circuit.rule_set.rules) {
        for (const i8 state : rule.next) add(state);
    }
    return occurs;
}

}  // namespace

std::array<u32, 9> neighbours_of(const CellSpace& space, u32 cell) {
    std::array<u32, 9> neighbours{};
    const u32 column = cell % space.width;
    const u32 row = cell / space.width;
#pragma GCC unroll 9
    for (std::size_t i = 0; i < 9; ++i) {
        // These wrap to a large number at the edge.
        const u32 x = column + static_cast<u32>(pattern_index[i] % 3) - 1;
        const u32 y = row + static_cast<u32>(pattern_index[i] / 3) - 1;
        neighbours[i] = x < space.width && y < space.height ? y * space.width + x : no_cell;
    }
    return neighbours;
}

std::vector<u32> accept_tables(const std::vector<Rule>& rules) {
    std::vector<u32> accepts((rules.size() + BANK_SIZE - 1) / BANK_SIZE * BANK_TABLE_WORDS);
    for (std::size_t index = 0; index < rules.size(); ++index) {
        const Rule& rule = rules[index];
        if (std::ranges::none_of(pattern_index, [&](std::size_t at) { return rule.writes(at); })) continue;
        for (u32 entry = 0; entry < BANK_TABLE_WORDS; ++entry) {
            const std::size_t at = pattern_index[entry / 256];
            if (rule.tests(at) && static_cast<u8>(rule.prev[at]) != entry % 256) continue;
            accepts[index / BANK_SIZE * BANK_TABLE_WORDS + entry] |= 1U << index % BANK_SIZE;
        }
    }
    return accepts;
}

Circuit without_watching_events(Circuit circuit) {
    std::erase_if(circuit.events, [](const Event& event) {
        return event.written == event.watched && event.written_state == event.watched_state;
    });
    return circuit;
}

Reachability::Reachability(const Circuit& circuit, const std::vector<u32>& accepts,
                           const std::vector<i8>& converted, std::span<const CellState> extra_states)
    : circuit_(circuit), accepts_(accepts), converted_(converted) {
    std::array<bool, 256> occurs = states_in(circuit);
    for (const CellState& given : extra_states) occurs[static_cast<u8>(given.state)] = true;
    for (std::size_t state = 0; state < occurs.size(); ++state) {
        palette_index_[state] = static_cast<u8>(palette_.size());
        if (occurs[state]) palette_.push_back(static_cast<i8>(state));
    }
    const auto cells = static_cast<u32>(circuit.space.cells.size());
    stride_ = (palette_.size() + 7) / 8;
    sets_.resize(cells * stride_);
    written_.resize(cells);
    is_queued_.assign(cells, true);  // the sweep below reaches every cell

    for (u32 cell = 0; cell < cells; ++cell) allow(cell, circuit.space.cells[cell]);
    for (const CellState& given : extra_states) {
        written_[given.cell] = true;
        allow(given.cell, given.state);
    }
    for (const Event& event : circuit.events) {
        written_[circuit.space.index_of(event.written)] = true;
        allow(circuit.space.index_of(event.written), event.written_state);
    }
    for (u32 cell = 0; cell < cells; ++cell) {
        worklist_.push_back(cell);
        while (!worklist_.empty()) {
            const u32 next = worklist_.back();
            worklist_.pop_back();
            is_queued_[next] = false;
            follow_rules(next);
        }
    }
}

u32 Reachability::rules_at(const std::array<u32, 9>& neighbours, u32 bank) const {
    u32 rules = UINT32_MAX;
    for (u32 i = 0; i < 9 && rules != 0; ++i) {
        u32 accepting = 0;
        for_each_state(neighbours[i], [&](i8 state) {
            accepting |= accepts_[bank * BANK_TABLE_WORDS + i * 256 + static_cast<u8>(state)];
        });
        rules &= accepting;
    }
    return rules;
}

void Reachability::allow(u32 cell, i8 state) {
    const u8 index = palette_index_[static_cast<u8>(state)];
    u8& byte = sets_[cell * stride_ + index / 8];
    if ((byte >> index % 8 & 1) != 0) return;
    byte |= static_cast<u8>(1U << index % 8);
    for (const u32 neighbour : neighbours_of(circuit_.space, cell)) {
        if (neighbour == no_cell || is_queued_[neighbour]) continue;
        is_queued_[neighbour] = true;
        worklist_.push_back(neighbour);
    }
    if (const i8 converted = converted_[static_cast<u8>(state)]; converted != state) {
        written_[cell] = true;
        allow(cell, converted);
    }
}

void Reachability::follow_rules(u32 cell) {
    const std::array<u32, 9> neighbours = neighbours_of(circuit_.space, cell);
    const std::vector<Rule>& rules = circuit_.rule_set.rules;
    for (u32 bank = 0; std::size_t{bank} * BANK_SIZE < rules.size(); ++bank) {
        for_each_bit(rules_at(neighbours, bank), [&](u32 bit) {
            const Rule& rule = rules[bank * BANK_SIZE + bit];
            for (std::size_t i = 0; i < 9; ++i) {
                if (neighbours[i] == no_cell || !rule.writes(pattern_index[i])) continue;
                written_[neighbours[i]] = true;
                allow(neighbours[i], rule.next[pattern_index[i]]);
            }
        });
    }
}

}  // namespace triptych::circuit
