// The forces on the planets of the Kepler method: the attractors' and each other's gravity, J2 and
// relativity.
#pragma once

#include "compute/asteroids/model/collocation.hpp"

namespace triptych::asteroids {

/// A planet as the host moves it.
struct MovingPlanet {
    Body body{};
    u32 id = 0;
    Oblateness shape{};
};

/// The shape at an index of a list that may leave round ones out.
Oblateness shape_at(const std::vector<Oblateness>& shapes, std::size_t index);

/// The acceleration that a planet gives the centre.
Triple pull_on_centre(const Physics& physics, const Body& planet);

/// Sets the accelerations of the planets' paths. Returns that of the centre, if the frame follows it.
VectorAtNodes accelerate_planets(const Physics& physics, std::span<const MovingPlanet> planets,
                                 std::span<PathAtNodes> paths);

}  // namespace triptych::asteroids
