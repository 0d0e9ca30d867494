// Takes one body through a part of a leg on the processor, with its events.
#pragma once

#include "compute/asteroids/engine/cpu/orbit_block.hpp"
#include "compute/asteroids/engine/orbits/orbiter.h"

namespace triptych::asteroids {

/// Walks from `tick` to `end`, and returns the tick reached: the leg's end if the body has landed or is gone.
/// The orbiter's gravity is up to date before and after.
u64 walk_alone(const OrbitJob& job, const LegView& view, Orbiter& orbiter, Body& body, u32 id, u64 tick,
               u64 end, std::vector<OrbitEvent>& events);

}  // namespace triptych::asteroids
