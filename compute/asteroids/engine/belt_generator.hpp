// Puts a generated body on an orbit of a belt, or on one that resonates with a planet.
#pragma once

#include "compute/asteroids/engine/generator.hpp"
#include "compute/asteroids/engine/random_numbers.hpp"
#include "compute/asteroids/model/orbit.hpp"

namespace triptych::asteroids {

/// A planet's orbit, and where on it the planet is.
struct PlanetOrbit {
    Orbit orbit;
    double period;
    double mean_longitude;
};

/// The heaviest planet, if it is on a closed orbit around the first attractor.
std::optional<PlanetOrbit> orbit_of_heaviest(std::span<const Body> planets, const Physics& physics);

/// Sets the body's position and velocity. `index` counts the bodies that have been placed.
void put_in_belt(Body& body, std::size_t index, const GeneratorSettings& settings, const Attractor& centre,
                 const std::optional<PlanetOrbit>& planet, RandomNumbers& random);

}  // namespace triptych::asteroids
