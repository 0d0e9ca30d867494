// The tables of the two bit-sliced engines.
#pragma once

#include "compute/circuit/engine/compiled_circuit.hpp"

namespace triptych::circuit {

/// A circuit as the bit-sliced engines run it. Each state that a slot may take has a bit plane, numbered as
/// in `CompiledCircuit::states`, with a bit for each trial that is set where the slot has that state.
struct SlicedLayout {
    explicit SlicedLayout(const CompiledCircuit& compiled);

    /// A rule at a site where it may match.
    struct Move {
        u32 rule;
        u32 subject;
    };
    /// Two moves that can match at once and write the same cell.
    struct Conflict {
        u32 first;
        u32 second;
        u32 rule_pair;  ///< the same for all conflicts between these two rules; unused within one rule
    };
    /// A conversion, which takes all trials from one plane to another.
    struct PlaneConversion {
        u32 from;
        u32 to;
    };
    static constexpr u32 no_plane = UINT32_MAX;

    std::vector<Move> moves;
    Lists<u32> tested;                     ///< the planes that each move needs
    Lists<u32> cleared;                    ///< the planes that each move takes its trials out of
    Lists<u32> set;                        ///< the planes that each move puts its trials in
    std::vector<Conflict> self_conflicts;  ///< between moves of one rule
    std::vector<Conflict> conflicts;       ///< between moves of two rules, the lower rule first
    u32 rule_pairs = 0;
    std::vector<PlaneConversion> conversions;
};

/// The bit plane of a slot's state, or `SlicedLayout::no_plane` if the slot never has that state.
u32 plane_of(const CompiledCircuit& compiled, u32 slot, i8 state);

}  // namespace triptych::circuit
