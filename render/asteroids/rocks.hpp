// Draws the bodies that look large as meshes.
#pragma once

#include <array>

#include "render/asteroids/mesh_scale.hpp"
#include "render/asteroids/regolith.hpp"
#include "render/asteroids/sphere_mesh.hpp"

namespace triptych::asteroids {

/// OpenGL itself picks the large bodies from the shared buffer, by transform feedback, which keeps their
/// order. The processor need not learn how many there are.
class Rocks {
public:
    /// Draws the meshes. Returns the least radius of one in pixels, before the factor in the uniform block
    /// `MeshScale`, which it leaves bound.
    double draw(const PassContext& pass, GLuint sprites);

private:
    void reserve(GLsizei meshes);
    /// Copies to `to` the sprites of `from` that are in the pass's tile and whose radius in pixels is in the
    /// range. `draw` must draw those of `from` as points.
    void cull(const PassContext& pass, GLuint from, glm::vec2 range, const GlBuffer& to,
              const CapturedCount& kept, const std::function<void()>& draw) const;

    static constexpr std::array captured{"kept_sphere", "kept_corner_and_speed", "kept_tags", "kept_motion"};

    Shader cull_{{"asteroids/cull.vert", "", common_library, "asteroids/cull.geom", captured}};
    Shader shader_{{"asteroids/rocks.vert", "asteroids/rocks.frag", common_library}};
    std::array<SphereMesh, 3> meshes_{SphereMesh(1), SphereMesh(2), SphereMesh(4)};
    MeshScale scale_;
    GlTexture regolith_ = make_regolith();
    GlBuffer near_, of_one_size_;
    GLsizei capacity_ = 0;  ///< the sprites that each of those two buffers holds
    GlVertexArray culled_attributes_;
    CapturedCount near_count_;
    std::array<CapturedCount, 3> counts_;  ///< the instances of each mesh
};

}  // namespace triptych::asteroids
