#pragma once

#include "compute/circuit/engine/compiled_circuit.hpp"

namespace triptych::circuit {

/// A netlist as the bit-sliced engine runs it. Each state that a slot may take has a plane, numbered as in
/// `CompiledCircuit::states`, with a bit for each trial that is set where the slot has that state.
struct SlicedLayout {
    explicit SlicedLayout(const CompiledCircuit& net);

    /// A rule at a site where it may match.
    struct Move {
        u32 rule;
        u32 subject;
    };
    /// Two moves that can match at once and write the same cell.
    struct Rivals {
        u32 first;
        u32 second;
        u32 rule_pair;  ///< the same for all rivals with these two rules; unused if the rules are one
    };
    struct Shift {
        u32 from;
        u32 to;
    };
    static constexpr u32 no_plane = UINT32_MAX;

    std::vector<Move> moves;
    Lists<u32> tested;           ///< the planes that each move needs
    Lists<u32> cleared;          ///< the planes that each move takes its trials out of
    Lists<u32> set;              ///< and those that it puts them in
    std::vector<Rivals> twins;   ///< of one rule
    std::vector<Rivals> rivals;  ///< of two rules, the lower one first
    u32 rule_pairs = 0;
    std::vector<Shift> conversions;
};

/// `SlicedLayout::no_plane` if the slot never has that state.
u32 plane_of(const CompiledCircuit& net, u32 slot, i8 state);

}  // namespace triptych::circuit
