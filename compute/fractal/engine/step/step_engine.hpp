// Computes the tiles of a step formula's picture, on any device that has doubles.
#pragma once

#include "compute/fractal/engine/perturbation_engine.hpp"

namespace triptych::fractal {

/// The engine for jobs that have a `formula`. It compiles kernels as jobs need them, and keeps the last few.
std::unique_ptr<PerturbationEngine> make_step_engine(Device& device);

}  // namespace triptych::fractal
