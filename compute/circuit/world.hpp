// The world of Brownian circuits: its keys, its simulation, its batch run and its checks.
#pragma once

#include "compute/run/world.hpp"

namespace triptych::circuit {

World describe_world();

}  // namespace triptych::circuit
