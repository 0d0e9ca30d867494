// The desktop's scale for text and panels.
#pragma once

#include <SDL.h>

namespace triptych {

/// How much larger than at 96 dots per inch the panels should be, in window units: by TRIPTYCH_SCALE, or on
/// X11 by the desktop's `Xft.dpi` or else the screen's size. Wayland scales the window's units itself.
float screen_scale_of(SDL_Window* window);

/// After this call, a change of the desktop's scale arrives as an event.
void listen_for_scale(SDL_Window* window);
bool may_change_scale(const SDL_Event& event);

}  // namespace triptych
