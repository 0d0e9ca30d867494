// Takes a block of bodies through the legs of the Kepler method, with the processor's vectors.
#pragma once

#include <stop_token>

#include "compute/asteroids/model/planet_system.hpp"

namespace triptych::asteroids {

/// The most bodies of a block. They stay in the first-level cache.
constexpr std::size_t orbit_block_size = 256;

struct OrbitJob {
    const Ephemeris& ephemeris;
    OrbitSetup setup;
    const float* yarkovsky;
    std::stop_token stop;  ///< makes the job end early, and leave the bodies in no useful state
};

/// Gives each body the bits that walk.h would, and adds its events.
void follow_block(const OrbitJob& job, std::span<Body> bodies, const u32* ids,
                  std::vector<OrbitEvent>& events);

}  // namespace triptych::asteroids
