#pragma once

#include "app/worlds/simulation.hpp"
#include "compute/fractal/location.hpp"

namespace triptych::fractal {

/// A frame's details.
struct Snapshot {
    Location location;
    Size samples;
    double seconds = 0;  ///< that they took
};

Location location_at(const Scene& scene, u64 step);
/// The edits after which `location_at(scene, step)` is `location`. The last is the span's.
std::vector<Edit> edits_to_show(const Location& location, const Scene& scene, u64 step);

/// How far doubles can zoom at this size.
StepLimit depth_limit(const Scene& scene, Size size);

}  // namespace triptych::fractal
