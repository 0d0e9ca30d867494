// How a place moves from one keyframe to the next.
#pragma once

#include "app/scene/scene.hpp"

namespace triptych::fractal {

/// By the same factor at each step.
yaml::SharedNode blend_span(const Passage& passage);
/// In step with the span, so that the deeper of the two places stays in view all the way.
yaml::SharedNode blend_coordinate(const Passage& passage);

}  // namespace triptych::fractal
