#pragma once

#include <array>
#include <vector>

#include "compute/circuit/netlist.hpp"

namespace triptych::circuit {

/// A netlist as the sparse engine runs it. Each site of a trial keeps its neighbourhood as a code, so that a
/// write changes a few bits of its watchers' codes, and matching is a look-up. From the lowest bit, a code
/// has three bits for each corner, three for each cell of the cross, and the bank.
struct SparseLayout {
    enum class Matching : u8 {
        by_cross,
        by_cross_and_corners,
        by_cells,  ///< there are too many states or rules for codes
    };

    static constexpr u32 cross_shift = 12;
    static constexpr u32 bank_shift = 27;
    /// Times a digit, this repeats it in every place of a code.
    static constexpr u32 every_digit = 0111111111;
    /// This many watches past the end may be read.
    static constexpr u32 watch_padding = 4;

    explicit SparseLayout(const Netlist& net);

    [[nodiscard]] u32 code_of(const Site& site, const i8* cells) const;

    Matching matching = Matching::by_cells;
    std::array<u8, 256> digit_of{};  ///< each state, by its byte
    std::vector<u32> subjects;       ///< of the sites, apart because they are read most
    /// Beside `Netlist::watchers`: in the low half the site, and in the high half the slot's bits in its
    /// code.
    std::vector<u64> watches;
    std::size_t most_changes = 0;   ///< of codes, that one firing makes
    std::vector<u32> cross_rules;   ///< by bank and cross
    std::vector<u8> cross_matches;  ///< whether there is any
    std::vector<u32> corner_rules;  ///< by bank and corners
};

}  // namespace triptych::circuit
