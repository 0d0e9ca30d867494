// Optimisation passes over SSA: constant folding, and the removal of dead code.
#pragma once

#include "compute/language/ir/ssa.hpp"

namespace triptych::language {

/// Folds constants and branches on them, and removes needless phi nodes and all code that cannot be reached
/// or has no effect. No result changes, not even in its last bit.
void optimise(Module& module);

/// Folds and removes code as `optimise` does, but neither merges blocks nor renumbers memories.
void fold_constants(Module& module);

}  // namespace triptych::language
