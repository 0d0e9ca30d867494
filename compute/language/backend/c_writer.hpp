// The back end that translates SSA to OpenCL C or CUDA C++.
#pragma once

#include "compute/language/ir/ssa.hpp"

namespace triptych::language {

enum class Dialect : std::uint8_t { opencl, cuda };

/// The name of the generated kernel. Its parameters are the inputs, as one struct, and then the buffers.
constexpr const char* c_kernel_name = "triptych_main";

/// Writes the module as one kernel, with a label for each block. Only the prelude depends on the dialect.
std::string write_c(const Module& module, Dialect dialect);
std::string_view c_prelude(Dialect dialect);

}  // namespace triptych::language
