// The declaration of a fractal scene's keys.
#pragma once

#include "compute/scene/schema.hpp"

namespace triptych::fractal {

/// The keys and the file types of a fractal scene.
const Schema& schema();

}  // namespace triptych::fractal
