// Draws the lines over a field: grid cells, the box, orbits, trails, and what marks the selected body.
#pragma once

#include "render/asteroids/pass_context.hpp"

namespace triptych::asteroids {

class Guides {
public:
    /// Draws all lines. Blending by alpha must be on.
    void draw(const PassContext& pass, GLuint sprites) const;

private:
    void draw_lines(GLenum mode, std::span<const glm::vec3> points, glm::vec4 colour,
                    bool fades = false) const;

    Shader cells_{{"asteroids/cells.vert", "asteroids/lines.frag", common_library}};
    Shader lines_{{"asteroids/lines.vert", "asteroids/lines.frag", common_library}};
    GlBuffer points_;
    GlVertexArray cell_attributes_, line_attributes_;
};

}  // namespace triptych::asteroids
