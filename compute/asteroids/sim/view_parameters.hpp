#pragma once

#include "compute/scene/parameter.hpp"

namespace triptych::asteroids {

/// The keys of an asteroid scene that only change how it is shown.
std::vector<Parameter> view_parameters();

}  // namespace triptych::asteroids
