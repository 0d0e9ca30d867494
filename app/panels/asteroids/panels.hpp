// The asteroid world's tools in the window.
#pragma once

#include "app/window/tools.hpp"

namespace triptych::asteroids {

WorldPanels describe_panels();

std::shared_ptr<Tools> make_launcher();
std::shared_ptr<Tools> make_inspector();
std::shared_ptr<Tools> make_flight();
std::shared_ptr<Tools> make_plots();

/// Whether the launcher is armed, so that a click in the view belongs to it.
bool tools_are_launching(const UiState& ui);

}  // namespace triptych::asteroids
