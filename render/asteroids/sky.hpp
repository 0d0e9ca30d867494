#pragma once

#include "render/asteroids/stage.hpp"

namespace triptych::asteroids {

/// What lies behind the field, and the glare of suns.
class Sky {
public:
    /// It leaves another framebuffer bound.
    Sky();

    /// Covers the viewport.
    void draw(const Stage& stage) const;
    /// After all that may hide a sun, with blending set to add.
    void draw_glare(const Stage& stage) const;

private:
    ScreenPass backdrop_{"asteroids/sky.frag", stage_library};
    Shader stars_{{"asteroids/stars.vert", "asteroids/glow.frag", stage_library}};
    Shader glare_{{"asteroids/glare.vert", "asteroids/glare.frag", stage_library}};
    GlTexture nebula_;
    GlVertexArray no_attributes_;
};

}  // namespace triptych::asteroids
