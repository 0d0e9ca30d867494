// The view of fractals: drawing, navigation by mouse, and the facts in the side panel.
#pragma once

#include "compute/fractal/sim/snapshot.hpp"
#include "render/view.hpp"

namespace triptych::fractal {

std::unique_ptr<View> make_view();

}  // namespace triptych::fractal
