#pragma once

#include <array>

#include "render/asteroids/ball.hpp"
#include "render/asteroids/mesh_scale.hpp"
#include "render/asteroids/regolith.hpp"

namespace triptych::asteroids {

/// Draws the bodies that look large as meshes. OpenGL itself picks them from the shared buffer, by transform
/// feedback, which keeps their order. The processor need not learn how many there are.
class Rocks {
public:
    /// Returns the radius in pixels from which on it has drawn the bodies, but for the factor in the uniform
    /// block `MeshScale`, which it leaves bound.
    double draw(const Stage& stage, GLuint sprites);

private:
    void make_room(GLsizei meshes);
    /// Copies those of the sprites that `draw` draws from `from` that are in the stage's cutout, and whose
    /// radius in pixels is in the range.
    void sieve(const Stage& stage, GLuint from, glm::vec2 range, const GlBuffer& to,
               const CapturedCount& kept, const std::function<void()>& draw) const;

    static constexpr std::array captured{"kept_sphere", "kept_corner_and_speed", "kept_tags"};

    Shader sieve_{{"asteroids/sieve.vert", "", stage_library, "asteroids/sieve.geom", captured}};
    Shader shader_{{"asteroids/rocks.vert", "asteroids/rocks.frag", stage_library}};
    std::array<Ball, 3> balls_{Ball(1), Ball(2), Ball(4)};
    MeshScale scale_;
    GlTexture regolith_ = make_regolith();
    GlBuffer near_, of_one_size_;
    GLsizei room_ = 0;  // in each of them
    GlVertexArray sieved_attributes_;
    CapturedCount near_count_;
    std::array<CapturedCount, 3> counts_;  // of each ball
};

}  // namespace triptych::asteroids
