#include "compute/circuit/engine/cpu/sparse_layout.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <unordered_map>
#include <utility>

#include "compute/circuit/engine/reachability.hpp"

namespace triptych::circuit {
namespace {

constexpr u32 shift_of(std::size_t neighbour) {
    return static_cast<u32>(neighbour < 5 ? SparseLayout::cross_shift + 3 * neighbour : 3 * (neighbour - 5));
}

/// For each bank and each code of the neighbours `first` .. `end - 1`, the rules that accept them.
std::vector<u32> rules_by_code(const CompiledCircuit& compiled, const std::vector<i8>& palette,
                               std::size_t first, std::size_t end) {
    std::vector<u32> table;
    for (std::size_t bank = 0; bank < compiled.accepts.size(); bank += BANK_TABLE_WORDS) {
        const std::size_t start = table.size();
        table.resize(start + (std::size_t{1} << 3 * (end - first)));
        table[start] = UINT32_MAX;
        for (std::size_t i = first, size = 1; i < end; ++i, size *= 8) {
            for (std::size_t digit = palette.size(); digit-- != 0;) {  // the digit 0 overwrites its source
                const u32 accepting = compiled.accepts[bank + i * 256 + static_cast<u8>(palette[digit])];
                for (std::size_t code = 0; code < size; ++code)
                    table[start + digit * size + code] = table[start + code] & accepting;
            }
        }
    }
    return table;
}

using Move = SparseLayout::Move;

std::optional<Move> move_of(const CompiledCircuit& compiled, const SparseLayout& layout, u32 index,
                            u32 rule) {
    const Site& site = compiled.sites[index];
    const Writes& writes = compiled.writes[rule];
    if (writes.count == 0 || writes.count > 2) return std::nullopt;
    Move move{{}, {}, {}, rule, {}, 0};
    for (std::size_t i = 0; i < writes.count; ++i) {
        const u32 slot = site.slots[writes.neighbours[i]];
        if (writes.neighbours[i] >= 5 || slot == OUTSIDE) return std::nullopt;
        // A move of one cell writes it twice.
        move.slots[i] = move.slots[1] = slot - site.slots[writes.neighbours[0]];
        move.states[i] = move.states[1] = writes.states[i];
        const i8 old = compiled.circuit.rule_set.rules[rule].prev[pattern_index[writes.neighbours[i]]];
        const u32 flip =
            layout.digit_of[static_cast<u8>(old)] ^ layout.digit_of[static_cast<u8>(writes.states[i])];
        for (u32 k = compiled.watchers.starts[slot]; k < compiled.watchers.starts[slot + 1]; ++k) {
            const SparseLayout::Watch watch = layout.watches[k];
            const i64 offset = i64{watch.site} - index;
            const auto at = static_cast<std::size_t>(
                std::find(move.sites.begin(), move.sites.begin() + move.changes, offset) -
                move.sites.begin());
            if (at == Move::max_changes || !std::in_range<std::int16_t>(offset)) return std::nullopt;
            move.sites[at] = static_cast<std::int16_t>(offset);
            move.flips[at] |= flip << watch.shift;
            if (at == move.changes) ++move.changes;
        }
    }
    return move;
}

void add_moves(const CompiledCircuit& compiled, SparseLayout& layout) {
    constexpr std::size_t max_moves = 1 << 20;  // beyond this, a site of a new shape gets no moves
    std::unordered_map<std::string, u32> known;
    std::vector<Move> moves;
    for (u32 index = 0; index < compiled.sites.size(); ++index) {
        const Site& site = compiled.sites[index];
        SparseLayout::SiteSummary& summary = layout.summaries.emplace_back();
        summary.subject = site.subject;
        u32 rules = compiled.site_rules[index];
        for (const SelfConflict* conflict = &compiled.self_conflicts[site.self_conflicts];
             conflict->rules != 0; ++conflict)
            rules &= ~conflict->rules;
        moves.clear();
        for (; rules != 0; rules &= rules - 1) {
            const u32 rule = site.bank * BANK_SIZE + LOWEST_BIT(rules);
            std::optional<Move> move = move_of(compiled, layout, index, rule);
            if (!move) continue;
            const u32 first_slot = site.slots[compiled.writes[rule].neighbours[0]];
            if (moves.empty()) summary.base_slot = first_slot;
            for (u32& slot : move->slots) slot += first_slot - summary.base_slot;
            summary.rules |= 1U << rule % BANK_SIZE;
            moves.push_back(*move);
        }
        const std::string key(reinterpret_cast<const char*>(moves.data()), moves.size() * sizeof(Move));
        if (const auto found = known.find(key); found != known.end()) {
            summary.before_moves = found->second;
        } else if (layout.moves.size() < max_moves) {
            summary.before_moves = known[key] = static_cast<u32>(layout.moves.size()) - 1;
            layout.moves.insert(layout.moves.end(), moves.begin(), moves.end());
        } else {
            summary.rules = 0;
        }
    }
}

u8 flag_of(u32 rules, std::size_t bank) {
    if (rules == 0) return 0;
    const std::size_t flag = 1 + bank * BANK_SIZE + LOWEST_BIT(rules);
    return std::has_single_bit(rules) && flag < SparseLayout::look_up ? static_cast<u8>(flag)
                                                                      : SparseLayout::look_up;
}

}  // namespace

SparseLayout::SparseLayout(const CompiledCircuit& compiled) {
    for (u32 slot = 0; slot < compiled.initial.size(); ++slot) {
        max_code_changes = std::max(max_code_changes, 9 * compiled.watchers[slot].size());
        for (const u32 site : compiled.watchers[slot]) {
            const std::span slots(compiled.sites[site].slots);
            const auto neighbour = static_cast<std::size_t>(std::ranges::find(slots, slot) - slots.begin());
            watches.push_back({site & 0x7FFFFFF, shift_of(neighbour) & 31});
        }
    }

    std::vector<i8> palette;
    for (const i8 state : compiled.states.items) {
        if (std::ranges::find(palette, state) == palette.end()) palette.push_back(state);
    }
    const bool has_codes =
        palette.size() <= 8 && compiled.accepts.size() / BANK_TABLE_WORDS <= 1U << (32 - bank_shift);
    for (u8 digit = 0; has_codes && digit < palette.size(); ++digit)
        digit_of[static_cast<u8>(palette[digit])] = digit;
    add_moves(compiled, *this);
    if (!has_codes) return;
    matching = compiled.tests_corners ? Matching::by_cross_and_corners : Matching::by_cross;
    cross_rules = rules_by_code(compiled, palette, 0, 5);
    for (const u32 rules : cross_rules)
        cross_flags.push_back(flag_of(rules, cross_flags.size() >> (bank_shift - cross_shift)));
    if (compiled.tests_corners) corner_rules = rules_by_code(compiled, palette, 5, 9);
}

u32 SparseLayout::code_of(const Site& site, const i8* cells) const {
    u32 code = site.bank << bank_shift;
    for (std::size_t i = 0; i < 9; ++i)
        code |= u32{digit_of[static_cast<u8>(cells[site.slots[i]])]} << shift_of(i);
    return code;
}

}  // namespace triptych::circuit
