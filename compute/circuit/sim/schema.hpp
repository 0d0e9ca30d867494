// The declaration of a circuit scene's keys.
#pragma once

#include "compute/scene/schema.hpp"

namespace triptych::circuit {

/// The keys and the file types of a circuit scene.
const Schema& schema();

}  // namespace triptych::circuit
