#pragma once

#include <span>

#include "compute/asteroids/model/records.h"

namespace triptych::asteroids {

/// The cpu engine's loops over single bodies, compiled for the best instruction set that the processor has.
/// Each is one thread's share of a pass.
struct MotionPasses {
    /// Returns whether all go on along the same straight lines.
    bool (*end_steps)(const Setup& setup, const Attractor* attractors, std::span<Body> bodies);
    /// Kicks, and finds each body's entry and bucket.
    void (*locate)(const Setup& setup, const Attractor* attractors, const Level* levels,
                   std::span<Body> bodies, Entry* entries, u32* buckets);
    void (*sum_pulls)(const Setup& setup, std::span<const Body> sources, std::span<const Body> bodies,
                      Pull* pulls);
};

MotionPasses best_motion_passes();

}  // namespace triptych::asteroids
