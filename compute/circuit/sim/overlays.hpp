// The levels of the overlays, from 0 to 127, for each cell of a run that is built.
#pragma once

#include "compute/circuit/sim/live_run.hpp"

namespace triptych::circuit {

/// `counts` has for each slot how many of `most` cases hold. A level goes with the square root of that share,
/// so that rare ones show.
std::vector<i8> share_levels(const CompiledCircuit& net, std::span<const u32> counts, u32 most);
/// For each slot, in how many trials it has a token.
std::vector<u32> token_counts(const LiveRun& run);
/// For the wire that no token can ever get to from the space's cells.
std::vector<i8> unreachable_levels(const Circuit& circuit);

}  // namespace triptych::circuit
