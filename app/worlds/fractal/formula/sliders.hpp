#pragma once

#include "app/window/desk.hpp"
#include "app/worlds/fractal/formula/formula.hpp"

namespace triptych::fractal {

/// Rows of the side panel for the fields of the formula's `Params`.
void draw_formula_sliders(Desk& desk, const Formula& formula);

}  // namespace triptych::fractal
