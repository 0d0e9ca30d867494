#include "compute/circuit/sparse_layout.hpp"

#include <algorithm>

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

}  // namespace

SparseLayout::SparseLayout(const Netlist& net) {
    for (u32 slot = 0; slot < net.initial.size(); ++slot) {
        most_changes = std::max(most_changes, 9 * net.watchers[slot].size());
        for (const u32 site : net.watchers[slot]) {
            const std::span slots(net.sites[site].slots);
            const auto neighbour = static_cast<std::size_t>(std::ranges::find(slots, slot) - slots.begin());
            watches.push_back(u64{7} << (32 + shift_of(neighbour)) | site);
        }
    }
    for (const Site& site : net.sites) subjects.push_back(site.subject);
    watches.resize(watches.size() + watch_padding);

    std::vector<i8> palette;
    for (const i8 state : net.states.items) {
        if (std::ranges::find(palette, state) == palette.end()) palette.push_back(state);
    }
    if (palette.size() > 8 || net.accepts.size() / BANK_TABLE_WORDS > 1U << (32 - bank_shift)) return;
    for (u8 digit = 0; const i8 state : palette) digit_of[static_cast<u8>(state)] = digit++;
    matching = net.tests_corners ? Matching::by_cross_and_corners : Matching::by_cross;
    cross_rules = rules_by_code(net, palette, 0, 5);
    for (const u32 rules : cross_rules) cross_matches.push_back(static_cast<u8>(rules != 0));
    if (net.tests_corners) corner_rules = rules_by_code(net, palette, 5, 9);
}

u32 SparseLayout::code_of(const Site& site, const i8* cells) const {
    u32 code = site.bank << bank_shift;
    for (std::size_t i = 0; i < 9; ++i)
        code |= u32{digit_of[static_cast<u8>(cells[site.slots[i]])]} << shift_of(i);
    return code;
}

}  // namespace triptych::circuit
