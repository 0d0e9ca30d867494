// Perturbation on the processor's vectors.
#pragma once

#include "compute/fractal/engine/perturbation_engine.hpp"

namespace triptych::fractal {

/// Computes one tile. It runs on the calling thread, on the widest vectors that the processor has. `results`
/// are the tile's own.
void perturb_tile(const Job& job, Tile tile, u64* results, const std::stop_token& stop);

}  // namespace triptych::fractal
