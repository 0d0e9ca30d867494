// Validates and disassembles SPIR-V with SPIRV-Tools.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace triptych::language {

/// Throws std::logic_error unless the module is valid for both OpenGL 4.5 and Vulkan 1.1. Drivers crash on
/// modules that are not.
void validate_spirv(std::span<const std::uint32_t> words);

std::string disassemble_spirv(std::span<const std::uint32_t> words);

}  // namespace triptych::language
