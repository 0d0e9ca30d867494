// Repeats a shearing box to the horizon.
#pragma once

#include "render/asteroids/pass_context.hpp"

namespace triptych::asteroids {

/// The offsets of the images of a shearing box whose bodies look large enough to be drawn one by one, the
/// farthest first. The box itself has the offset 0.
std::vector<glm::dvec3> near_images_of(const PassContext& pass);

/// Draws all other images as one plane, which is covered with a map of the box from above.
class RingPlane {
public:
    /// Draws the map. It changes the framebuffer and the viewport.
    void update(const PassContext& pass, GLuint sprites);
    void draw(const PassContext& pass, std::span<const glm::dvec3> near_images) const;

private:
    void prepare(const PassContext& pass, const Shader& shader) const;

    Shader from_above_{{"asteroids/patch_map.vert", "asteroids/patch_map.frag", common_library}};
    Shader plane_{{"screen.vert", "asteroids/ring_plane.frag", common_library}};
    GlTexture map_;
    glm::ivec2 texels_{};
    GlFramebuffer target_;
    GlVertexArray sprite_attributes_, no_attributes_;
};

}  // namespace triptych::asteroids
