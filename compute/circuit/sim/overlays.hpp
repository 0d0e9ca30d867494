// The levels of the overlays, from 0 to 127, for each cell of a run that is built.
#pragma once

#include "compute/circuit/sim/live_run.hpp"

namespace triptych::circuit {

/// The levels for `counts`, which has for each slot how many of `total` cases hold. A level goes with the
/// square root of that fraction, so that rare cases show.
std::vector<i8> fraction_levels(const CompiledCircuit& compiled, std::span<const u32> counts, u32 total);
/// For each slot, in how many trials it has a token.
std::vector<u32> token_counts(const LiveRun& run);
/// The levels that mark the wire that no token can ever get to from the space's cells.
std::vector<i8> unreachable_levels(const Circuit& circuit);

}  // namespace triptych::circuit
