// The simulation that the window steps and `render` draws, and what it costs. `World` describes both
// functions.
#pragma once

#include "compute/run/world.hpp"

namespace triptych::asteroids {

std::unique_ptr<Simulation> load(const Scene& scene, Device& device, RunContext& context);
Workload estimate(const Scene& scene, const Demand& demand, unsigned workers);

}  // namespace triptych::asteroids
