// Works out the table of ewald.h for a box.
#pragma once

#include "compute/asteroids/engine/gravity/ewald.h"
#include "compute/asteroids/model/model.hpp"

namespace triptych::asteroids {

/// All zero if no axis is periodic.
EwaldTable make_ewald_table(const Setup& setup);

/// The most images of a source that a body looks at. A long, narrow box has many.
double count_images(const Setup& setup);

}  // namespace triptych::asteroids
