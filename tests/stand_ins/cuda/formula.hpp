#pragma once

#include <optional>

#include "tests/stand_ins/cuda/gpu.hpp"

namespace triptych::stand_in {

/// The module for an image of the simulated NVRTC, which has no `source` file. Nothing for any other image.
std::optional<CUmod_st> load_formula(const void* image, KernelDevice& worker);

/// A formula's kernel takes its inputs by value, and then only buffers.
std::vector<bool> formula_pointers(std::size_t parameters);

}  // namespace triptych::stand_in
