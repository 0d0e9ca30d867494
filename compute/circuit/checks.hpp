// The world's part of `triptych bench` and `triptych selftest`.
#pragma once

#include "compute/run/world.hpp"

namespace triptych::circuit {

std::vector<Benchmark> benchmarks();
/// Throws std::runtime_error if the device gets a known answer wrong.
void check_answers(Device& device);

}  // namespace triptych::circuit
