#pragma once

#include <string>

#include "compute/circuit/model.hpp"

namespace triptych::circuit {

/// As a PyBCA cell space file, in the space's own coordinates. Two corners are listed even if they are
/// vacant, so that the bounding box stays the same.
std::string space_text(const CellSpace& space);

}  // namespace triptych::circuit
