// What collisions do to the planets of the Kepler method.
#pragma once

#include "compute/asteroids/model/planet_forces.hpp"

namespace triptych::asteroids {

/// The first moment, as a fraction of the leg, at which two tracks come within `reach` from outside. It errs
/// towards the inside, by rounding.
std::optional<double> time_of_contact(const Track& one, const Track& other, double reach, double length);

/// Merges or bounces two planets that touch, as the physics says. Returns the event, but for its step and
/// time, or nothing if they are parting.
std::optional<OrbitEvent> collide_planets(MovingPlanet& one, MovingPlanet& other, const Physics& physics);

/// Gives a planet at the end of a step what another body's hit in that step did to it.
void take_hit(Body& planet, const OrbitEvent& hit, const Physics& physics);

Motion motion_of(const Body& body);
/// `motion` as it is seen from `origin`.
Motion relative_to(const Motion& origin, const Motion& motion);

}  // namespace triptych::asteroids
