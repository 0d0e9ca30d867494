#pragma once

#include "compute/language/ir/ssa.hpp"

namespace triptych::language {

/// Folds constants and branches on them, and removes needless phi nodes and all code that cannot be reached
/// or has no effect. No result changes, not even in its last bit.
void optimise(Module& module);

/// The same, but it leaves the numbers of blocks and memories as they are.
void fold_constants(Module& module);

}  // namespace triptych::language
