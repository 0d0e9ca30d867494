#pragma once

#include "compute/run/world.hpp"

namespace triptych::asteroids {

World describe_world();

}  // namespace triptych::asteroids
