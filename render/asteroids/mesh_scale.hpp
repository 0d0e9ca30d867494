// Keeps the number of bodies that are drawn as meshes within a limit.
#pragma once

#include "render/asteroids/pass_context.hpp"

namespace triptych::asteroids {

/// The factor on the sizes from which bodies are drawn as meshes. It is 1 unless there would be too many. It
/// is computed on the GPU and stays there, as the uniform block `MeshScale`.
class MeshScale {
public:
    MeshScale();

    /// Leaves at most `most` bodies in view with a radius of `least_pixels` times the factor, and binds the
    /// block.
    void update(const PassContext& pass, GLuint sprites, double least_pixels, GLsizei most) const;

private:
    static constexpr std::array captured{"found_scale"};

    Shader count_{{"asteroids/size_histogram.vert", "asteroids/size_histogram.frag", common_library}};
    Shader find_{{"asteroids/mesh_scale.vert", "", common_library, "", captured}};
    GlTexture histogram_;
    GlFramebuffer framebuffer_;
    GlBuffer block_;
    GlVertexArray sprite_attributes_, no_attributes_;
};

}  // namespace triptych::asteroids
