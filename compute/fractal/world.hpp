// The world of fractals: its keys, its simulation, its batch run and its checks.
#pragma once

#include "compute/run/world.hpp"

namespace triptych::fractal {

World describe_world();

}  // namespace triptych::fractal
