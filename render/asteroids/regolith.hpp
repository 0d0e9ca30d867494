// Makes the texture of the rocks' surface.
#pragma once

#include "render/gl_object.hpp"

namespace triptych::asteroids {

/// A cratered surface that tiles: its slopes along both axes, and its brightness, all around 0.5.
GlTexture make_regolith();

}  // namespace triptych::asteroids
