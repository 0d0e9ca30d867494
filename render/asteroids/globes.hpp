// Draws the attractors and the planets, and Saturn's rings.
#pragma once

#include "render/asteroids/pass_context.hpp"
#include "render/asteroids/sphere_mesh.hpp"

namespace triptych::asteroids {

/// A globe's radius in the picture, in the scene's units. One that is too small to see is drawn larger.
double drawn_radius(const PassContext& pass, const Globe& globe);
/// Whether the globe is a moon that its planet's drawn size would cover.
bool is_lost_in_primary(const PassContext& pass, const Globe& globe);

class Globes {
public:
    void draw(const PassContext& pass);
    /// Blending by alpha must be on.
    void draw_rings(const PassContext& pass) const;

private:
    /// What only the built-in planets need. It is made when the first is drawn.
    struct PlanetPrograms {
        Shader surface{{"asteroids/planet.vert", "asteroids/planet.frag", common_library}};
        Shader rings{{"asteroids/rings.vert", "asteroids/rings.frag", common_library}};
        GlTexture land;
        GlVertexArray no_attributes;
        SphereMesh finest_sphere{5};

        PlanetPrograms();
    };

    SphereMesh fine_sphere_{4}, coarse_sphere_{2};
    Shader plain_{{"asteroids/globe.vert", "asteroids/globe.frag", common_library}};
    std::optional<PlanetPrograms> planets_;
};

}  // namespace triptych::asteroids
