#pragma once

#include "compute/fractal/engine/perturbation_engine.hpp"

namespace triptych::fractal {

/// One thread's work, on the widest vectors that the processor has. `results` are the tile's own.
void trace_tile(const Job& job, Tile tile, u64* results, const std::stop_token& stop);

}  // namespace triptych::fractal
