// A plain reference for the Kepler method. It shares no code with it, and not even its frame or its
// splitting.
#pragma once

#include "compute/asteroids/model/model.hpp"

namespace triptych::asteroids::reference {

/// Moves all bodies together by Runge-Kutta steps, in an inertial frame, with nothing colliding. `duration`
/// may be negative. The bodies from `Orbits::first_planet` on are planets.
void integrate_orbits(std::vector<Body>& bodies, const Physics& physics, double duration);

}  // namespace triptych::asteroids::reference
