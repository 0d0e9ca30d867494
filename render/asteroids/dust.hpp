// Draws the dust, the grit and the sparks that hits throw up.
#pragma once

#include "render/asteroids/pass_context.hpp"

namespace triptych::asteroids {

/// Each particle's place follows from its DustSource alone, so a picture does not depend on earlier ones.
class Dust {
public:
    Dust();

    /// Changes the blend function.
    void draw(const PassContext& pass) const;

private:
    Shader shader_{{"asteroids/dust.vert", "asteroids/dust.frag", common_library}};
    GlTexture billows_;
    GlBuffer sources_;
    GlVertexArray attributes_;
};

}  // namespace triptych::asteroids
