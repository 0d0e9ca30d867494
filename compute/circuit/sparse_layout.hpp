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
    static constexpr u32 watch_digit_shift = 5;
    static constexpr u32 watch_site_shift = 8;
    /// A site's flag is 0 if nothing matches there, 1 + the rule if that is known to be the only one, or else
    /// this.
    static constexpr u8 look_up = 255;
    /// This many watches past the end may be read.
    static constexpr u32 watch_padding = 4;

    /// What a step reads of most sites, in a third of the room, so that far more of them stay in the cache.
    struct Brief {
        static constexpr u32 per_base = 64;
        static constexpr std::uint16_t unknown = 0x8000;

        u32 subject;
        /// Of the cross's slots, from the base of this site's group. Unknown where that does not fit, where
        /// the site has twins, and in the last place, which stands for all that is not a plain write to the
        /// cross.
        std::array<std::uint16_t, 6> offsets;
    };

    /// Of a rule that writes at most two cells, both in the cross. Those are tested, so their old states are
    /// known.
    struct alignas(16) PlainWrites {
        std::array<u32, 2> flips;  ///< of the digit, in its place in a watch
        std::array<u8, 2> places;  ///< in `Brief::offsets`
        std::array<i8, 2> states;
    };

    explicit SparseLayout(const Netlist& net);

    [[nodiscard]] u32 code_of(const Site& site, const i8* cells) const;

    Matching matching = Matching::by_cells;
    std::array<u8, 256> digit_of{};         ///< each state, by its byte
    std::array<u32, 256> watch_digit_of{};  ///< the same, in its place in a watch
    std::vector<Brief> briefs;
    std::vector<u32> bases;
    std::vector<PlainWrites> plain_writes;  ///< for each rule
    /// Beside `Netlist::watchers`: the site, above room for a digit, above that digit's place in the site's
    /// code.
    std::vector<u32> watches;
    std::size_t most_changes = 0;   ///< of codes, that one firing makes
    std::vector<u32> cross_rules;   ///< by bank and cross
    std::vector<u8> cross_flags;    ///< the same as flags
    std::vector<u32> corner_rules;  ///< by bank and corners
};

}  // namespace triptych::circuit
