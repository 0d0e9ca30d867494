// How the view's centre and span move from one keyframe to the next.
#pragma once

#include "compute/scene/scene.hpp"

namespace triptych::fractal {

/// Interpolates the span geometrically, so that it changes by the same factor at each step.
yaml::SharedNode blend_span(const KeyframeSegment& segment);
/// Interpolates a coordinate of the centre in step with the span, so that the deeper of the two views'
/// centres stays in view all the way.
yaml::SharedNode blend_coordinate(const KeyframeSegment& segment);

}  // namespace triptych::fractal
