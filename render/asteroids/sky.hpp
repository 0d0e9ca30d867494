// Draws what lies behind the field, and the glare of suns.
#pragma once

#include "render/asteroids/pass_context.hpp"

namespace triptych::asteroids {

class Sky {
public:
    /// Paints the nebula's cube map, and leaves another framebuffer bound.
    Sky();

    /// Covers the viewport with the nebula and the stars.
    void draw(const PassContext& pass) const;
    /// Draws the suns. Call it after all that may hide one, with blending set to add.
    void draw_glare(const PassContext& pass) const;

private:
    ScreenPass backdrop_{"asteroids/sky.frag", common_library};
    Shader stars_{{"asteroids/stars.vert", "asteroids/glow.frag", common_library}};
    Shader glare_{{"asteroids/glare.vert", "asteroids/glare.frag", common_library}};
    GlTexture nebula_;
    GlVertexArray no_attributes_;
};

}  // namespace triptych::asteroids
