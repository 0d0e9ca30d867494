// Turns locations into edits of a scene, and finds how deep a scene may zoom.
#pragma once

#include "compute/fractal/io/view_keys.hpp"
#include "compute/run/simulation.hpp"

namespace triptych::fractal {

/// The location that one region of a picture of `whole` shows.
Location part_of(const Location& whole, const TileRegion& region);
/// The edits after which `location_at(scene, step)` is `location`. The last is the span's.
std::vector<Edit> edits_to_show(const Location& location, const Scene& scene, u64 step);
/// The edits after which `scene` shows at `step` the location that `other` starts at, with all its digits.
std::vector<Edit> edits_to_visit(const Scene& other, const Scene& scene, u64 step);
/// The last step that stays above the smallest span allowed.
StepLimit depth_limit(const Scene& scene);

}  // namespace triptych::fractal
