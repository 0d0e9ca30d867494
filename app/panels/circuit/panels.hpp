// What circuits add to the window.
#pragma once

#include "app/window/tools.hpp"

namespace triptych::circuit {

WorldPanels describe_panels();

std::shared_ptr<Tools> make_studio();

}  // namespace triptych::circuit
