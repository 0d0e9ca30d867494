// Searches along one orbit of a step formula: for a minibrot, and for the skew that makes a view round.
#pragma once

#include "compute/fractal/engine/minibrot.hpp"
#include "compute/fractal/engine/step/step_formula.hpp"

namespace triptych::fractal {

/// As `find_minibrot`, for a formula that starts at a critical point. The location's skew undoes the
/// minibrot's.
std::optional<Minibrot> find_step_minibrot(const StepFormula& formula, const Location& around, u64 max_period,
                                           const ProgressCallback& progress);

/// The view with the skew under which its image is round, when the iteration has grown that to the size of
/// the set. Returns nullopt if the callback cancels, or if the view is inside the set or needs too much skew.
std::optional<Location> unskewed(const StepFormula& formula, const Location& view, u64 limit,
                                 const ProgressCallback& progress);

}  // namespace triptych::fractal
