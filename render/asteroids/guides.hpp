#pragma once

#include "render/asteroids/stage.hpp"

namespace triptych::asteroids {

/// The lines over a field: grid cells, the box, orbits, and what marks the selected body.
class Guides {
public:
    /// With blending by alpha.
    void draw(const Stage& stage, GLuint sprites) const;

private:
    void draw_lines(GLenum mode, std::span<const glm::vec3> points, glm::vec4 ink) const;

    Shader cells_{{"asteroids/cells.vert", "asteroids/lines.frag", stage_library}};
    Shader lines_{{"asteroids/lines.vert", "asteroids/lines.frag", stage_library}};
    GlBuffer points_;
    GlVertexArray cell_attributes_, line_attributes_;
};

}  // namespace triptych::asteroids
