// The camera, the light and the tile of a picture, as each of its drawing passes needs them.
#pragma once

#include <functional>

#include "compute/asteroids/sim/draw_list.hpp"
#include "render/shader.hpp"

namespace triptych::asteroids {

/// The GLSL that goes in front of every asteroid shader.
constexpr std::string_view common_library = "asteroids/common.glsl";

/// The texture units of the maps that `Shadows` draws.
constexpr int sun_map_unit = 1;
constexpr int hull_map_unit = 2;
constexpr int cover_map_unit = 3;

/// What all passes of one picture share.
struct PassContext {
    const DrawList& draw_list;
    const RenderSettings& settings;
    TileRegion region;
    Size size = region.whole;

    /// Puts the shader in use, and sets the uniforms of common.glsl.
    void prepare(const Shader& shader) const;
    /// A position as the shaders take it: from the eye, in units of the camera's distance.
    [[nodiscard]] glm::vec3 eye_relative(const glm::dvec3& position) const;
    /// The angle that a pixel spans, in radians.
    [[nodiscard]] double pixel() const { return OrbitCamera::unit_height() / size.height; }
    [[nodiscard]] glm::mat4 to_view() const;
    /// The width of a pixel of the result, in those that are drawn.
    [[nodiscard]] double supersampling() const { return region.supersampling; }
    /// The vector from the eye through the tile's centre, to the plane at distance 1.
    [[nodiscard]] glm::dvec3 to_region() const;
    /// The radius of the marks around the selected body, in the scene's units.
    [[nodiscard]] double reticle_radius() const;
    /// The first star's position with w = 1, or else the direction of a far sun.
    [[nodiscard]] glm::vec4 sun() const;
    /// The region in which bodies cast shadows: the bulk, or in a close view what is around the target.
    [[nodiscard]] Ball shaded() const;
};

/// Makes a buffer of Sprites attributes 0, 1, 2 and 4 of the bound vertex array.
void bind_sprite_attributes(GLuint sprites, bool per_instance);

/// Writes the captured outputs of the points that `draw` draws into a buffer, and rasterises nothing.
void capture_points(const GlBuffer& to, const std::function<void()>& draw);

}  // namespace triptych::asteroids
