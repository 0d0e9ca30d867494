#pragma once

#include "render/asteroids/guides.hpp"
#include "render/asteroids/rocks.hpp"
#include "render/asteroids/sky.hpp"
#include "render/multisampler.hpp"

namespace triptych::asteroids {

/// Draws a field from its buffer of Sprites, into the Canvas that is bound.
class Renderer {
public:
    /// OpenGL drops a point whose centre is out of view, and points reach this many pixels from theirs.
    static constexpr int point_reach = 128;

    void draw(GLuint sprites, const DrawList& draw_list, const RenderSettings& look,
              const TileRegion& region);

private:
    void draw_globes(const Stage& stage) const;
    void draw_specks(const Stage& stage, GLuint sprites, double mesh_pixels) const;
    void draw_flashes(const Stage& stage, GLuint sprites) const;
    void draw_points(const Stage& stage, GLuint sprites) const;

    std::optional<Sky> sky_;  // made at the first picture, since that disturbs the bindings
    std::optional<Multisampler> samples_;
    Rocks rocks_;
    Guides guides_;
    Ball fine_ball_{4}, coarse_ball_{2};
    Shader globes_{{"asteroids/globe.vert", "asteroids/globe.frag", stage_library}};
    Shader specks_{{"asteroids/specks.vert", "asteroids/specks.frag", stage_library}};
    Shader flashes_{{"asteroids/flashes.vert", "asteroids/glow.frag", stage_library}};
    GlVertexArray point_attributes_;
};

/// The id of the body that is seen along `ray`, or else of the one nearest to it within `tolerance` radians.
/// It reads the buffer back.
std::optional<u32> pick_body(GLuint sprites, const DrawList& draw_list, const RenderSettings& look,
                             const glm::dvec3& ray, double tolerance);

}  // namespace triptych::asteroids
