// The world's part of `triptych bench` and `triptych selftest`.
#pragma once

#include "compute/run/world.hpp"

namespace triptych::fractal {

std::vector<Benchmark> benchmarks();
/// Throws std::runtime_error if the device gets a known answer wrong.
void check_answers(Device& device);

/// The benchmarks and known answers of the kernel language, which computes users' formulas.
std::vector<Benchmark> formula_benchmarks();
void check_formula_answers(Device& device);

}  // namespace triptych::fractal
