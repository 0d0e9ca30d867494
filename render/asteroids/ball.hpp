#pragma once

#include "render/captured_count.hpp"

namespace triptych::asteroids {

/// The mesh of a unit ball, whose vertices are attribute 3.
class Ball {
public:
    /// Each edge of an icosahedron is halved that many times.
    explicit Ball(int halvings);

    /// In radians.
    [[nodiscard]] double edge() const { return edge_; }
    /// Binds its vertex array, which may take more attributes.
    void bind() const { glBindVertexArray(attributes_.name()); }
    /// It must be bound.
    void draw(GLsizei instances) const;
    void draw(const CapturedCount& instances) const;

private:
    double edge_;
    GLsizei corners_ = 0;
    GlBuffer vertices_, indices_;
    GlVertexArray attributes_;
};

}  // namespace triptych::asteroids
