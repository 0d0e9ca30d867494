#pragma once

#include "compute/asteroids/model.hpp"
#include "compute/common/file.hpp"

namespace triptych::asteroids {

/// A table with the columns x y z vx vy vz, and optionally radius and mass (both 1 by default) and name.
/// Every body must fit in `box`, and start inside it if it has walls.
Population read_bodies(const SourceText& source, const std::optional<Box>& box);

}  // namespace triptych::asteroids
