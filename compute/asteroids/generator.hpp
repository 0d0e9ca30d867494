#pragma once

#include "compute/asteroids/model.hpp"
#include "compute/common/error.hpp"

namespace triptych::asteroids {

struct Recipe {
    enum class Shape : u8 { box, ring };

    Shape shape = Shape::box;
    std::size_t count = 1000;
    u64 seed = 1;
    double min_radius = 1;
    double max_radius = 1;
    double size_exponent = 2.5;  ///< the number of bodies larger than r falls as r to the minus this
    double speed = 1;            ///< root mean square of the random part of the velocities
    double size = 100;           ///< the side of the cube, if there is no box; the ring's outer radius
    double inner = 0.6;          ///< the ring's inner radius, as a share of its outer one
    double thickness = 0.02;     ///< the ring's, as a share of its outer radius
};

/// Bodies of equal density that do not overlap; one of radius `min_radius` has mass 1. A ring lies in the x-y
/// plane and orbits the first attractor. Throws InputError at `place` if the bodies do not fit.
std::vector<Body> generate_bodies(const Recipe& recipe, const Physics& physics, const Place& place);

}  // namespace triptych::asteroids
