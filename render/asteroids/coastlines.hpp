// A rough map of the Earth, to which the shader adds all finer detail.
#pragma once

#include "compute/common/image.hpp"

namespace triptych::asteroids {

/// The map runs east from 180° W, and south from the north pole. Red is land, and green is desert; both have
/// soft edges.
Image map_of_land();

}  // namespace triptych::asteroids
