// How a place moves from one keyframe to the next.
#pragma once

#include "compute/scene/scene.hpp"

namespace triptych::fractal {

/// By the same factor at each step.
yaml::SharedNode blend_span(const KeyframeSegment& segment);
/// In step with the span, so that the deeper of the two places stays in view all the way.
yaml::SharedNode blend_coordinate(const KeyframeSegment& segment);

}  // namespace triptych::fractal
