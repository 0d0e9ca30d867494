// The sliders for a formula's own parameters.
#pragma once

#include "app/window/ui_state.hpp"
#include "compute/fractal/engine/formula/formula.hpp"

namespace triptych::fractal {

/// Rows of the side panel for the fields of the formula's `Params`.
void draw_formula_sliders(UiState& ui, const Formula& formula);

}  // namespace triptych::fractal
