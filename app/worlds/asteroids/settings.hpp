#pragma once

#include "app/scene/scene.hpp"
#include "compute/asteroids/model.hpp"

namespace triptych::asteroids {

Physics physics_of(const Scene& scene);
GridRequest grid_request_of(const Scene& scene);
/// Reads or generates the bodies.
Population population_of(const Scene& scene, const Physics& physics);
/// How large each attractor is drawn; 0 where the scene does not say.
std::vector<double> attractor_radii(const Scene& scene);

}  // namespace triptych::asteroids
