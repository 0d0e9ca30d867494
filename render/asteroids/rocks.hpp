#pragma once

#include <array>

#include "render/asteroids/ball.hpp"
#include "render/asteroids/stage.hpp"

namespace triptych::asteroids {

/// Draws the bodies that look large as meshes. OpenGL itself picks them from the shared buffer, by transform
/// feedback, which keeps their order.
class Rocks {
public:
    /// Returns the radius in pixels from which on it has drawn the bodies.
    double draw(const Stage& stage, GLuint sprites);

private:
    void make_room(GLsizei meshes);
    /// Copies those of `count` sprites that are in the stage's cutout, and whose radius in pixels is in the
    /// range. Returns how many there are, even if `to` has no room for all.
    GLsizei sieve(const Stage& stage, GLuint from, GLsizei count, glm::vec2 range, const GlBuffer& to) const;

    static constexpr std::array captured{"kept_sphere", "kept_corner_and_speed", "kept_tags"};

    Shader sieve_{{"asteroids/sieve.vert", "", stage_library, "asteroids/sieve.geom", captured}};
    Shader shader_{{"asteroids/rocks.vert", "asteroids/rocks.frag", stage_library}};
    std::array<Ball, 3> balls_{Ball(1), Ball(2), Ball(4)};
    std::optional<GlTexture> regolith_;  // made when the first rock comes near
    GlBuffer near_, of_one_size_;
    GLsizei room_ = 0;  // in each of them
    GlVertexArray sieved_attributes_;
    GlObject<glGenQueries, glDeleteQueries> query_;
};

}  // namespace triptych::asteroids
