// The tables of the sparse engine.
#pragma once

#include <array>
#include <vector>

#include "compute/circuit/engine/compiled_circuit.hpp"

namespace triptych::circuit {

/// A circuit as the sparse engine runs it. Each site of a trial keeps its neighbourhood as a code, so that a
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

    /// The flag of a site whose matches have to be looked up. Otherwise a flag is 0 if nothing matches there,
    /// or 1 + the only rule that does.
    static constexpr u8 look_up = 255;

    /// All that a match does, if it writes one or two cells of the cross and has no self-conflict. Those
    /// cells are tested, so their old states are known. Slots and sites are relative to the site's, so that
    /// identical parts of a circuit share their moves, and those stay in the cache.
    struct alignas(64) Move {
        static constexpr std::size_t max_changes = 8;

        std::array<u32, max_changes> flips;  ///< the bits to flip in the code of each of the `sites`
        std::array<std::int16_t, max_changes> sites;
        std::array<u32, 2> slots;
        u32 rule;
        std::array<i8, 2> states;
        std::uint16_t changes;
    };

    /// The part of a site that a step usually needs, kept small for the cache.
    struct SiteSummary {
        u32 subject;
        u32 base_slot;
        u32 rules;         ///< the rules of its bank that have a Move here
        u32 before_moves;  ///< the index of its first Move, less 1
    };

    /// A site whose code holds a slot's digit, and where.
    struct Watch {
        u32 site : 27;
        u32 shift : 5;
    };

    explicit SparseLayout(const CompiledCircuit& compiled);

    [[nodiscard]] u32 code_of(const Site& site, const i8* cells) const;

    Matching matching = Matching::by_cells;
    std::array<u8, 256> digit_of{};  ///< the 3-bit digit of each state, by the state's byte
    std::vector<SiteSummary> summaries;
    std::vector<Move> moves;
    std::vector<Watch> watches;                        ///< parallel to `CompiledCircuit::watchers`
    std::size_t max_code_changes = Move::max_changes;  ///< the most codes that one firing changes
    std::vector<u32> cross_rules;                      ///< the rules that accept each bank and cross
    std::vector<u8> cross_flags;                       ///< `cross_rules` as site flags
    std::vector<u32> corner_rules;                     ///< the rules that accept each bank and corners
};

}  // namespace triptych::circuit
