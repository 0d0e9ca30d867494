// The simulation that the window steps and `render` draws, and what it costs. `World` describes both
// functions.
#pragma once

#include "compute/run/world.hpp"

namespace triptych::fractal {

class StepFormula;

std::unique_ptr<Simulation> load(const Scene& scene, Device& device, RunContext& context);
Workload estimate(const Scene& scene, const Demand& demand, unsigned workers);

/// Whether an `escape` or a `main` computes the scene: the user's, or on `gl` the Mandelbrot formula. Throws
/// InputError for keys that the built-in engine would ignore.
bool takes_whole_formula(const Scene& scene, const Device& device);
/// The last step to which the built-in engine or a step formula, if that is given, can zoom at this size.
StepLimit zoom_limit(const Scene& scene, Size size, const StepFormula* formula);

/// The simulation of the built-in engine and of step formulas.
std::unique_ptr<Simulation> load_deep(const Scene& scene, Device& device, RunContext& context);
/// The simulation of an `escape` or a `main`.
std::unique_ptr<Simulation> load_formula(const Scene& scene, Device& device);
/// The last step to which a formula can zoom at this size.
StepLimit formula_depth_limit(const Scene& scene, Size size);

}  // namespace triptych::fractal
