// The back end that translates SSA to a SPIR-V binary.
#pragma once

#include "compute/language/ir/ssa.hpp"

namespace triptych::language {

/// Writes SPIR-V 1.0 with the entry point `main`, for OpenGL 4.5 and Vulkan alike. The inputs are a uniform
/// block at binding 0, and the buffers are storage blocks from binding 1 on, all in set 0. The module must be
/// optimised.
///
/// llvmpipe takes short cuts that lose infinity and NaN with any float that it can prove to be 0.
/// `even_input` names a u32 input that is even in every launch; no float is then a constant as far as a
/// driver can tell.
std::vector<std::uint32_t> write_spirv(const Module& module, std::optional<std::uint32_t> even_input = {});

}  // namespace triptych::language
