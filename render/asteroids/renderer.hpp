// The asteroid renderer: it runs the drawing passes of a picture in order, and picks bodies.
#pragma once

#include "render/asteroids/dust.hpp"
#include "render/asteroids/globes.hpp"
#include "render/asteroids/guides.hpp"
#include "render/asteroids/ring_plane.hpp"
#include "render/asteroids/rocks.hpp"
#include "render/asteroids/shadows.hpp"
#include "render/asteroids/sky.hpp"
#include "render/lettering.hpp"
#include "render/multisampler.hpp"

namespace triptych::asteroids {

/// Draws a field from its buffer of Sprites, into the Canvas that is bound.
class Renderer {
public:
    /// How many pixels a point may reach from its centre. Tiles need this margin, since OpenGL drops a point
    /// whose centre is out of view.
    static constexpr int point_reach = 128;

    void draw(GLuint sprites, const DrawList& draw_list, const RenderSettings& settings,
              const TileRegion& region);

private:
    /// Draws the planet of a shearing box, behind all else.
    void draw_primary(const PassContext& pass);
    void draw_bodies(const PassContext& pass, GLuint sprites);
    /// Draws the planet, the plane and the near images of a shearing box.
    void draw_ring(const PassContext& pass, GLuint sprites);
    void draw_floor(const PassContext& pass) const;
    void draw_impostors(const PassContext& pass, GLuint sprites, double mesh_pixels) const;
    void draw_flashes(const PassContext& pass, GLuint sprites) const;
    void draw_points(const PassContext& pass, GLuint sprites) const;

    std::optional<Sky> sky_;  // made at the first picture, since that disturbs the bindings
    std::optional<Shadows> shadows_;
    std::optional<RingPlane> ring_plane_;
    std::optional<Multisampler> samples_;
    Rocks rocks_;
    Guides guides_;
    Globes globes_;
    Dust dust_;
    Lettering lettering_;
    Shader impostors_{{"asteroids/impostors.vert", "asteroids/impostors.frag", common_library}};
    Shader flashes_{{"asteroids/flashes.vert", "asteroids/glow.frag", common_library}};
    Shader floor_{{"asteroids/floor.vert", "asteroids/floor.frag", common_library}};
    GlVertexArray point_attributes_, no_attributes_;
};

/// The id of the body that is seen along `ray`, or else of the one nearest to it within `tolerance` radians.
/// It reads the buffer back.
std::optional<u32> pick_body(GLuint sprites, const DrawList& draw_list, const RenderSettings& settings,
                             const glm::dvec3& ray, double tolerance);

}  // namespace triptych::asteroids
