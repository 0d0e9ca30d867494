#pragma once

#include "compute/scene/schema.hpp"

namespace triptych::asteroids {

/// The keys and the file types of an asteroid scene.
const Schema& schema();

}  // namespace triptych::asteroids
