// Writes the kernels of a step formula, in the kernel language. Their entry point is `iterate`.
#pragma once

#include "compute/fractal/engine/step/step_reference.hpp"

namespace triptych::fractal {

/// The kernel that perturbs `reference`, or with null the one that iterates in doubles. One that `is_smooth`
/// gives Samples or Measures, and else counts. The text does not change with the value of a real parameter.
SourceText step_kernel(const StepFormula& formula, const StepReference* reference, bool is_smooth);

/// The numbers that the kernel without a reference reads from `values`.
std::vector<double> direct_values(const StepFormula& formula);

/// The derived step as the editor shows it, or why there is none.
std::string derived_listing(const StepFormula& formula);

}  // namespace triptych::fractal
