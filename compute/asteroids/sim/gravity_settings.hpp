// Reads the keys that choose how the gravity between bodies is summed.
#pragma once

#include "compute/asteroids/model/model.hpp"
#include "compute/scene/scene.hpp"

namespace triptych::asteroids {

std::vector<Parameter> gravity_method_parameters();

/// Sets the method and the tolerance. Throws InputError if bodies pull each other in a periodic box that is
/// too narrow for Ewald's sum.
void read_gravity_method(const Scene& scene, Physics& physics);

}  // namespace triptych::asteroids
