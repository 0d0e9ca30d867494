// The shadows that bodies cast on each other and on the floor.
#pragma once

#include "render/asteroids/pass_context.hpp"

namespace triptych::asteroids {

/// Draws the maps from which common.glsl takes shadows and ambient occlusion: the depth of the field from the
/// sun, and its two outermost surfaces along each axis. They cover `PassContext::shaded`.
/// A third map, from the eye, tells `Rocks` which bodies of a pile are buried.
class Shadows {
public:
    Shadows();

    /// Binds the maps to their texture units. If it draws them, it changes the framebuffer and the viewport.
    void update(const PassContext& pass, GLuint sprites) const;

private:
    Shader from_sun_{{"asteroids/shadow.vert", "asteroids/shadow.frag", common_library}};
    Shader outlines_{{"asteroids/hull.vert", "asteroids/hull.frag", common_library}};
    Shader from_eye_{{"asteroids/cover.vert", "asteroids/cover.frag", common_library}};
    GlTexture sun_map_, hull_map_, cover_map_;
    GlFramebuffer sun_target_, hull_target_, cover_target_;
    GlVertexArray sprite_attributes_;
};

}  // namespace triptych::asteroids
