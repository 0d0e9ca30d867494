#pragma once

#include "tests/stand_ins/ptx/operands.hpp"

namespace triptych::stand_in::ptx {

/// The C for an instruction that computes registers from registers. Any other is refused.
std::string translate_arithmetic(Operands& in);

}  // namespace triptych::stand_in::ptx
