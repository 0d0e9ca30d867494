// Finds the critical points of a step, where its Jacobian is 0.
#pragma once

#include "compute/fractal/engine/step/precise_evaluator.hpp"
#include "compute/fractal/engine/step/step_formula.hpp"

namespace triptych::fractal {

/// The critical points within `radius` of 0, to `bits`: at most eight, the nearest first. If there is none,
/// the result is one point at which the step is finite.
std::vector<BigComplex> critical_points(const Stage& step, const BigComplex& c, double radius, long bits);

}  // namespace triptych::fractal
