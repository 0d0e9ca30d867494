// The simulation that the window steps and `render` draws, and what it costs. `World` describes both
// functions.
#pragma once

#include "compute/run/world.hpp"

namespace triptych::fractal {

std::unique_ptr<Simulation> load(const Scene& scene, Device& device, RunContext& context);
Workload estimate(const Scene& scene, const Demand& demand, unsigned workers);

/// `load` for a scene that a formula computes.
std::unique_ptr<Simulation> load_formula(const Scene& scene, Device& device);
/// The last step to which a formula can zoom at this size.
StepLimit formula_depth_limit(const Scene& scene, Size size);

}  // namespace triptych::fractal
