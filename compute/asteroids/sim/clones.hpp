// Clones: massless points on orbits near that of a body, which show how its future depends on its state.
#pragma once

#include <span>

#include "compute/asteroids/sim/launches.hpp"
#include "compute/asteroids/sim/settings.hpp"

namespace triptych::asteroids {

/// Throws InputError if a launch clones a body that is not there before it. The field starts with `bodies`.
void require_originals(std::span<const LaunchedBody> launches, u32 bodies);

/// The launch's clones, which are gone if the original is.
std::vector<Body> clones_of(const Body& original, const LaunchedBody& launch, const Physics& physics,
                            u64 seed);

/// Returns a table by id in which each clone has the value of its original.
std::shared_ptr<const std::vector<float>> with_clones(std::shared_ptr<const std::vector<float>> values,
                                                      std::span<const LaunchedBody> launches, u32 bodies);

}  // namespace triptych::asteroids
