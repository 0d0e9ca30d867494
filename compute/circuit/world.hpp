#pragma once

#include "compute/run/world.hpp"

namespace triptych::circuit {

World describe_world();

}  // namespace triptych::circuit
