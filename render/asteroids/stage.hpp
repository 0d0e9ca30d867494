#pragma once

#include <functional>

#include "compute/asteroids/sim/draw_list.hpp"
#include "render/shader.hpp"

namespace triptych::asteroids {

constexpr std::string_view stage_library = "asteroids/stage.glsl";

/// What all passes of one picture share.
struct Stage {
    const DrawList& draw_list;
    const RenderSettings& look;
    TileRegion region;
    Size size = region.whole;

    /// Puts the shader in use, and sets the uniforms of stage.glsl.
    void prepare(const Shader& shader) const;
    /// As the shaders take positions: from the eye, in units of the camera's distance.
    [[nodiscard]] glm::vec3 seen(const glm::dvec3& position) const;
    /// In radians.
    [[nodiscard]] double pixel() const { return OrbitCamera::unit_height() / size.height; }
    [[nodiscard]] glm::mat4 to_view() const;
    /// A pixel of the result, in those that are drawn.
    [[nodiscard]] double grain() const { return region.supersampling; }
    /// From the eye through the cutout's centre, to the plane at distance 1.
    [[nodiscard]] glm::dvec3 to_region() const;
    /// The first star's position with w = 1, or else the direction of a far sun.
    [[nodiscard]] glm::vec4 sun() const;
};

/// Makes a buffer of Sprites attributes 0 to 2 of the bound vertex array.
void point_at_sprites(GLuint sprites, bool per_instance);

/// Writes the captured outputs of the points that `draw` draws into a buffer, and rasterises nothing.
void capture_points(const GlBuffer& to, const std::function<void()>& draw);

}  // namespace triptych::asteroids
