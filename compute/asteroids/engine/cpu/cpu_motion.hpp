// The cpu engine's loops over single bodies: the drift, and the first pass of the sort.
#pragma once

#include <span>

#include "compute/asteroids/model/records.h"

namespace triptych::asteroids {

/// Functions that are compiled for the best instruction set that the processor has. Each does one thread's
/// slice of a pass.
struct MotionPasses {
    /// Runs `end_step` on the bodies. Returns whether all go on along the same straight lines.
    bool (*end_steps)(const Setup& setup, const Attractor* attractors, std::span<Body> bodies);
    /// Gives the bodies the attractors' opening half kick, and finds each one's bounding sphere and bucket.
    void (*locate)(const Setup& setup, const Attractor* attractors, const Level* levels,
                   std::span<Body> bodies, BoundingSphere* spheres, u32* buckets);
};

MotionPasses best_motion_passes();

}  // namespace triptych::asteroids
