// Packs bodies more densely than random placement can, by pushing overlapping ones apart.
#pragma once

#include <span>

#include "compute/asteroids/engine/random_numbers.hpp"
#include "compute/asteroids/model/model.hpp"

namespace triptych::asteroids {

/// Moves the bodies to random places in the box, where they overlap neither each other, its walls nor the
/// `obstacles`. On an open axis only their centres stay within it. Returns false if they jam.
bool pack_in_box(std::span<Body> bodies, const Box& box, std::span<const Body> obstacles,
                 RandomNumbers& random);

/// Packs the bodies without overlap into an ellipsoid around the origin, with axes in these proportions.
void pack_in_pile(std::span<Body> bodies, const Triple& proportions, RandomNumbers& random);

/// The volume of the bodies themselves.
double solid_volume(std::span<const Body> bodies);

}  // namespace triptych::asteroids
