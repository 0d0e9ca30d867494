#pragma once

#include "compute/language/ssa.hpp"

namespace triptych::language {

/// SPIR-V 1.0 with the entry point `main`, for OpenGL 4.5 and Vulkan alike. The inputs are a uniform block at
/// binding 0, and the buffers are storage blocks from binding 1 on, all in set 0. The module must be
/// optimised.
std::vector<std::uint32_t> write_spirv(const Module& module);

}  // namespace triptych::language
