#pragma once

#include <vector>

namespace triptych::gl {

/// The EGLDisplays that need no window system: GPUs first, then whatever Mesa picks, then software.
std::vector<void*> headless_displays();

/// Starts the display, and makes an OpenGL core context of at least version 3.3 on it, which shares the
/// objects of `share` if that is not null. It is current on this thread, with no surface. Null if any of that
/// fails.
void* start_egl_context(void* display, void* share = nullptr);

}  // namespace triptych::gl
