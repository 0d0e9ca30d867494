#pragma once

#include "compute/run/world.hpp"

namespace triptych::fractal {

World describe_world();

}  // namespace triptych::fractal
