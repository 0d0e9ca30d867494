// The list of each world's panels.
#pragma once

#include "app/window/tools.hpp"

namespace triptych {

const WorldPanels& panels_of(const Schema& schema);

}  // namespace triptych
