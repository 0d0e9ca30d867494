// The mesh that rocks and planets are made from.
#pragma once

#include "render/captured_count.hpp"

namespace triptych::asteroids {

/// An icosphere of radius 1, whose vertices are attribute 3.
class SphereMesh {
public:
    /// Makes it from an icosahedron, by halving each edge that many times.
    explicit SphereMesh(int halvings);

    /// The length of an edge, in radians.
    [[nodiscard]] double edge() const { return edge_; }
    /// Binds its vertex array, which may take more attributes.
    void bind() const { glBindVertexArray(attributes_.name()); }
    /// Draws instances of the mesh, which must be bound.
    void draw(GLsizei instances) const;
    void draw(const CapturedCount& instances) const;

private:
    double edge_;
    GLsizei corners_ = 0;
    GlBuffer vertices_, indices_;
    GlVertexArray attributes_;
};

}  // namespace triptych::asteroids
