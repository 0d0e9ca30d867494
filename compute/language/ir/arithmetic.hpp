// What each pure operation computes. The interpreter and constant folding both use this.
#pragma once

#include "compute/language/ir/ssa.hpp"

namespace triptych::language {

/// Computes `out[lane]` from `a[lane]`, `b[lane]` and `c[lane]`, for each of the lanes. All three are read.
using Evaluator = void (*)(std::span<const std::uint8_t> lanes, Bits* out, const Bits* a, const Bits* b,
                           const Bits* c);

/// The evaluator of an operation. Null unless the operation is pure, and defined for the types of its result
/// and its last operand. An evaluator gives some result for any operands, also those that a guard would have
/// kept away.
Evaluator evaluator_for(Op op, Scalar result, Scalar operand);

/// Constant folding and algebraic identities: returns a constant or an operand that equals the instruction's
/// result, if there is one.
std::optional<Value> fold(Module& module, const Instruction& instruction);

}  // namespace triptych::language
