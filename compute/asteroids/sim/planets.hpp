// Makes a scene's planets at step 0.
#pragma once

#include "compute/asteroids/sim/initial_state.hpp"

namespace triptych::asteroids {

/// The bodies of the scene's `planets`, at the epoch of `initial`. It also adds their names and warnings to
/// that.
std::vector<Body> planets_of(const Scene& scene, InitialState& initial);

}  // namespace triptych::asteroids
