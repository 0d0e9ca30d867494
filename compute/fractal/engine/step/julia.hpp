// Turns a step formula into that of one of its Julia sets.
#pragma once

#include <complex>

#include "compute/fractal/engine/formula/formula.hpp"

namespace triptych::fractal {

/// The text of the formula that starts at the pixel and takes the same steps with a fixed `c`. Throws
/// std::runtime_error unless it is a step formula.
std::string julia_formula(const Formula& formula, std::complex<double> c);

}  // namespace triptych::fractal
