// Plain references for the gravity between bodies. They share no code with the engines.
#pragma once

#include <glm/glm.hpp>
#include <span>

#include "compute/asteroids/model/model.hpp"

namespace triptych::asteroids::reference {

/// The acceleration of a body in open space, and in `w` the potential at it.
glm::dvec4 sum_in_open_space(const Body& body, std::span<const Body> sources, const Gravity& gravity);

/// The same for a point in a periodic box, by the textbook sums: Ewald's for three periodic axes, Parry's for
/// x and y, and image by image for x alone. It knows no softening.
glm::dvec4 sum_over_lattice(const Body& body, std::span<const Body> sources, const Box& box,
                            double shear_shift);

}  // namespace triptych::asteroids::reference
