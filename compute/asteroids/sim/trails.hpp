// Finds the trails of bodies. It steps a copy of them against the run's direction, so a trail needs no record
// of earlier frames, and is the same however the run came to its step.
#pragma once

#include "compute/asteroids/sim/snapshot.hpp"
#include "compute/asteroids/sim/stepper.hpp"

namespace triptych::asteroids {

/// The time for which a body has moved undisturbed: since its launch or its last collision, or else for ever.
using FreeTime = std::function<double(u32 id, const Reading& reading)>;

/// The trails that the scene asks for, as they lie in the snapshot's frame of view. `cpu` steps the copy.
std::vector<Trail> trace_trails(const Scene& scene, Stepper& stepper, const Snapshot& snapshot, Device& cpu,
                                const FreeTime& free_time);

}  // namespace triptych::asteroids
