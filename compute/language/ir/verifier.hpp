// Checks the invariants of SSA, to catch the compiler's own faults.
#pragma once

#include "compute/language/ir/ssa.hpp"

namespace triptych::language {

/// Throws std::logic_error unless the edges, the structure, the phi nodes and the types are sound, and each
/// value is defined once, at a point that dominates its uses.
void verify(const Module& module);

}  // namespace triptych::language
