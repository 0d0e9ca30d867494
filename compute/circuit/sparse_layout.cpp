#include "compute/circuit/sparse_layout.hpp"
#include "compute/circuit/reach.hpp"

#include <algorithm>
#include <bit>

namespace triptych::circuit {
namespace {

constexpr u32 shift_of(std::size_t neighbour) {
    return static_cast<u32>(neighbour < 5 ? SparseLayout::cross_shift + 3 * neighbour : 3 * (neighbour - 5));
}

/// For each bank and each code of the neighbours `first` .. `end - 1`, the rules that accept them.
std::vector<u32> rules_by_code(const Netlist& net, const std::vector<i8>& palette, std::size_t first,
                               std::size_t end) {
    std::vector<u32> table;
    for (std::size_t bank = 0; bank < net.accepts.size(); bank += BANK_TABLE_WORDS) {
        const std::size_t start = table.size();
        table.resize(start + (std::size_t{1} << 3 * (end - first)));
        table[start] = UINT32_MAX;
        for (std::size_t i = first, size = 1; i < end; ++i, size *= 8) {
            for (std::size_t digit = palette.size(); digit-- != 0;) {  // the digit 0 overwrites its source
                const u32 accepting = net.accepts[bank + i * 256 + static_cast<u8>(palette[digit])];
                for (std::size_t code = 0; code < size; ++code)
                    table[start + digit * size + code] = table[start + code] & accepting;
            }
        }
    }
    return table;
}

void add_briefs(const Netlist& net, SparseLayout& layout) {
    using Brief = SparseLayout::Brief;
    for (const Site& site : net.sites) {
        if (layout.briefs.size() % Brief::per_base == 0) {
            // Slots are numbered as sites are, so those that can change lie near the highest one here.
            const u32 near = *std::max_element(site.slots, site.slots + 5);
            layout.bases.push_back(near - std::min<u32>(near, Brief::unknown / 2));
        }
        Brief& brief = layout.briefs.emplace_back(Brief{site.subject, {}});
        brief.offsets.fill(Brief::unknown);
        for (std::size_t i = 0; i < 5 && site.twins == 0; ++i) {
            if (site.slots[i] != OUTSIDE)
                brief.offsets[i] = static_cast<std::uint16_t>(
                    std::min<u32>(site.slots[i] - layout.bases.back(), Brief::unknown));
        }
    }
    for (std::size_t rule = 0; const Writes& writes : net.writes) {
        SparseLayout::PlainWrites& plain = layout.plain_writes.emplace_back();
        for (std::size_t i = 0; i < 2; ++i) {
            const i8 old = net.circuit.rule_set.rules[rule].prev[pattern_index[writes.neighbours[i]]];
            // A rule that writes one cell writes it twice, and must flip its digit once.
            if (i < writes.count)
                plain.flips[i] = layout.watch_digit_of[static_cast<u8>(old)] ^
                                 layout.watch_digit_of[static_cast<u8>(writes.states[i])];
            plain.places[i] = writes.count <= 2 ? std::min<u8>(writes.neighbours[i], 5) : u8{5};
            plain.states[i] = writes.states[i];
        }
        ++rule;
    }
}

u8 flag_of(u32 rules, std::size_t bank) {
    if (rules == 0) return 0;
    const std::size_t flag = 1 + bank * BANK_SIZE + LOWEST_BIT(rules);
    return std::has_single_bit(rules) && flag < SparseLayout::look_up ? static_cast<u8>(flag)
                                                                      : SparseLayout::look_up;
}

}  // namespace

SparseLayout::SparseLayout(const Netlist& net) {
    for (u32 slot = 0; slot < net.initial.size(); ++slot) {
        most_changes = std::max(most_changes, 9 * net.watchers[slot].size());
        for (const u32 site : net.watchers[slot]) {
            const std::span slots(net.sites[site].slots);
            const auto neighbour = static_cast<std::size_t>(std::ranges::find(slots, slot) - slots.begin());
            watches.push_back(site << watch_site_shift | shift_of(neighbour));
        }
    }

    watches.resize(watches.size() + watch_padding);

    std::vector<i8> palette;
    for (const i8 state : net.states.items) {
        if (std::ranges::find(palette, state) == palette.end()) palette.push_back(state);
    }
    const bool has_codes =
        palette.size() <= 8 && net.accepts.size() / BANK_TABLE_WORDS <= 1U << (32 - bank_shift);
    for (u8 digit = 0; has_codes && digit < palette.size(); ++digit)
        digit_of[static_cast<u8>(palette[digit])] = digit;
    std::ranges::transform(digit_of, watch_digit_of.begin(),
                           [](u32 digit) { return digit << watch_digit_shift; });
    add_briefs(net, *this);
    if (!has_codes) return;
    matching = net.tests_corners ? Matching::by_cross_and_corners : Matching::by_cross;
    cross_rules = rules_by_code(net, palette, 0, 5);
    for (const u32 rules : cross_rules)
        cross_flags.push_back(flag_of(rules, cross_flags.size() >> (bank_shift - cross_shift)));
    if (net.tests_corners) corner_rules = rules_by_code(net, palette, 5, 9);
}

u32 SparseLayout::code_of(const Site& site, const i8* cells) const {
    u32 code = site.bank << bank_shift;
    for (std::size_t i = 0; i < 9; ++i)
        code |= u32{digit_of[static_cast<u8>(cells[site.slots[i]])]} << shift_of(i);
    return code;
}

}  // namespace triptych::circuit
