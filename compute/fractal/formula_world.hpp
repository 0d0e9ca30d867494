#pragma once

#include "compute/run/world.hpp"

namespace triptych::fractal {

/// Adds users' formulas to the fractal world. They take over when a scene names a `kernel`, and on `gl`.
World with_formulas(World world);

/// As `World::sample_scene`.
constexpr std::string_view formula_sample_scene =
    "{format: 1, kind: fractal, center: {re: -0.745, im: 0.11}, zoom_per_step: 1.5, max_iterations: 200, "
    "kernel: {}}";

std::unique_ptr<Simulation> load_formula(const Scene& scene, Device& device);
void run_formula(const Scene& scene, Device& device, RunOutput& output);
std::shared_ptr<Tools> make_formula_tools();
std::vector<Benchmark> formula_benchmarks();
void check_formula_answers(Device& device);

/// How far a formula can zoom at this size.
StepLimit formula_depth_limit(const Scene& scene, Size size);

}  // namespace triptych::fractal
