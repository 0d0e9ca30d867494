#pragma once

#include <array>
#include <vector>

#include "compute/circuit/engine/compiled_circuit.hpp"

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

    /// A site's flag is 0 if nothing matches there, 1 + the rule if that is known to be the only one, or else
    /// this.
    static constexpr u8 look_up = 255;

    /// All that a match does, if it writes one or two cells of the cross and has no twin. Those cells are
    /// tested, so their old states are known. Slots and sites are relative to the site's, so that alike
    /// places of a circuit share their moves, and those stay in the cache.
    struct alignas(64) Move {
        static constexpr std::size_t max_changes = 8;

        std::array<u32, max_changes> flips;  ///< of the codes of `sites`
        std::array<std::int16_t, max_changes> sites;
        std::array<u32, 2> slots;
        u32 rule;
        std::array<i8, 2> states;
        std::uint16_t changes;
    };

    /// What a step reads of most sites.
    struct Brief {
        u32 subject;
        u32 base_slot;
        u32 rules;         ///< of its bank, that have a move
        u32 before_moves;  ///< the index of the first, less 1
    };

    /// A site whose code holds a slot's digit, and where.
    struct Watch {
        u32 site : 27;
        u32 shift : 5;
    };

    explicit SparseLayout(const CompiledCircuit& net);

    [[nodiscard]] u32 code_of(const Site& site, const i8* cells) const;

    Matching matching = Matching::by_cells;
    std::array<u8, 256> digit_of{};  ///< each state, by its byte
    std::vector<Brief> briefs;
    std::vector<Move> moves;
    std::vector<Watch> watches;                    ///< beside `CompiledCircuit::watchers`
    std::size_t most_changes = Move::max_changes;  ///< of codes, that one firing makes
    std::vector<u32> cross_rules;                  ///< by bank and cross
    std::vector<u8> cross_flags;                   ///< the same as flags
    std::vector<u32> corner_rules;                 ///< by bank and corners
};

}  // namespace triptych::circuit
