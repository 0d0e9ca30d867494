// What the renderer is told about a frame, besides its Sprites.
#pragma once

#include <glm/vec4.hpp>
#include <optional>
#include <vector>

#include "compute/asteroids/model/orbit.hpp"
#include "compute/asteroids/sim/camera.hpp"

namespace triptych::asteroids {

/// What a body's colour shows. common.glsl has the same values.
enum class Tint : u8 { rock, speed, size, cell, collisions };

/// An attractor, or a planet that is not drawn as a rock.
struct Globe {
    glm::dvec3 position{};
    double radius = 0;
    glm::vec3 colour{0.86F, 0.72F, 0.52F};
    bool is_star = false;
};

struct Cuboid {
    glm::dvec3 corner{};
    glm::dvec3 size{};
};

/// An orbit that is drawn, and where on it its body is.
struct DrawnOrbit {
    Orbit orbit;
    glm::dvec3 centre{};
    glm::dvec3 body{};
    glm::vec4 colour{};
};

/// The selected body, and its cell of the grid.
struct Highlight {
    u32 id = 0;
    glm::dvec3 position{};
    double radius = 0;
    Cuboid cell;
};

/// All that a picture needs besides its buffer of Sprites.
struct DrawList {
    std::size_t bodies = 0;
    u64 step = 0;
    glm::dvec3 anchor{};  ///< the point that the sprites' positions are relative to
    glm::dvec3 cell_size{};
    double typical_speed = 1;
    double typical_radius = 1;
    double hits_per_body = 0;  ///< since step 0
    double extent = 1;         ///< the radius of the field, roughly
    u32 first_planet = 0;      ///< the id of the first planet
    u32 globe_mask = 0;        ///< a bit for each planet that is among the globes
    std::vector<Globe> globes;
    std::vector<DrawnOrbit> orbits;
    std::optional<Cuboid> box;
    std::optional<Highlight> selected;

    [[nodiscard]] bool is_globe(u32 id) const {
        return id - first_planet < 32 && (globe_mask >> (id - first_planet) & 1) != 0;
    }
};

struct RenderSettings {
    OrbitCamera camera;
    Tint tint = Tint::rock;
    bool shows_cells = false;
    bool shows_guides = true;  ///< the box and the orbits
    bool is_smooth = true;     ///< edges are multisampled
    double magnification = 1;  ///< the factor on the bodies' radii
    double exposure = 1;
    double flashes = 1;       ///< the strength of the flashes at hits
    double flash_steps = 10;  ///< how many steps a flash lasts
    glm::dvec3 to_sun{};      ///< the direction of the sun, unless a globe is a star
};

}  // namespace triptych::asteroids
