// What the renderer is told about a frame, besides its Sprites.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <memory>
#include <optional>
#include <vector>

#include "compute/asteroids/model/body_names.hpp"
#include "compute/asteroids/model/orbit.hpp"
#include "compute/asteroids/sim/camera.hpp"

namespace triptych::asteroids {

/// What a body's colour shows. common.glsl has the same values.
enum class Tint : u8 { rock, speed, size, cell, collisions, orbit, spin, force };

/// What covers a globe. planet.frag has the same values.
enum class Surface : u8 { plain, mercury, venus, earth, moon, mars, jupiter, saturn, uranus, neptune };

/// An attractor, or a planet that is not drawn as a rock.
struct Globe {
    glm::dvec3 position{};
    double radius = 0;
    glm::vec3 colour{0.86F, 0.72F, 0.52F};
    bool is_star = false;
    u32 id = NOBODY;       ///< a planet's id
    u32 primary = NOBODY;  ///< the id of the planet that a moon circles
    Surface surface = Surface::plain;
    glm::dvec3 pole{0, 0, 1};
    glm::dvec3 meridian{1, 0, 0};  ///< the direction of longitude 0 on its equator
    double flattening = 0;
};

struct Cuboid {
    glm::dvec3 corner{};
    glm::dvec3 size{};
};

struct Ball {
    glm::dvec3 centre{};
    double radius = 0;
};

/// The bottom of the box, where uniform gravity presses bodies on it.
struct Floor {
    glm::bvec2 is_endless{};  ///< the box is open on x, and on y
};

/// A body that a recent hit has set moving, and with it some dust.
struct DustSource {
    glm::dvec3 position{};
    glm::dvec3 way{};  ///< its velocity after the hit, times the time since then
    double radius = 0;
    double frames = 0;    ///< since the hit
    double strength = 0;  ///< from 0 to 1
    double heat = 0;      ///< from 0 to 1
    u32 id = 0;
};

/// An orbit that is drawn, and where on it its body is.
struct DrawnOrbit {
    Orbit orbit;
    glm::dvec3 centre{};
    glm::dvec3 body{};
    glm::vec4 colour{};
    double radius = 0;  ///< its body's radius if that is a globe, or else 0
    bool is_around_planet = false;
};

/// The path by which a body has come, from the body backwards.
struct Trail {
    std::vector<glm::dvec3> points;
    glm::vec4 colour{};
};

/// The selected body, and its cell of the grid.
struct Highlight {
    u32 id = 0;
    glm::dvec3 position{};
    double radius = 0;
    Cuboid cell;
    bool is_cell_used = true;  ///< the cell is drawn, since the grid matters in this scene
};

/// All that a picture needs besides its buffer of Sprites.
struct DrawList {
    std::size_t bodies = 0;
    u64 step = 0;
    glm::dvec3 anchor{};  ///< the point that the sprites' positions are relative to
    glm::dvec3 cell_size{};
    double typical_speed = 1;
    double typical_radius = 1;
    double typical_spin = 1;
    double typical_stress = 0;  ///< load times radius; 0 if no body touches another
    bool is_rubble = false;     ///< the bodies rest on each other or shatter
    Attractor hub{};            ///< the first attractor, if there is one
    double hits_per_body = 0;   ///< since step 0
    double extent = 1;          ///< the radius of the field, roughly
    u32 first_planet = 0;       ///< the id of the first planet
    u32 first_added = NOBODY;   ///< the id of the first launch or clone
    u32 globe_mask = 0;         ///< a bit for each planet that is among the globes
    std::vector<Globe> globes;
    std::vector<DrawnOrbit> orbits;
    std::vector<Trail> trails;
    std::shared_ptr<const BodyNames> names;
    double turn = 0;  ///< the degrees by which the view has turned with a planet; the sky turns with it
    bool is_centred = false;  ///< the view moves with a planet
    std::optional<Cuboid> box;
    std::optional<Floor> floor;
    /// If the box shears: how far along y its image one box further along x is.
    std::optional<double> shear_shift;
    std::optional<Globe> primary;  ///< the planet that a shearing box circles, if its looks are known
    std::optional<Ball> bulk;      ///< holds most bodies, in a field that is drawn with shadows
    std::vector<DustSource> dust;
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
    bool shows_labels = false;
    std::string caption{};                 ///< is written in the corner of the picture
    double dust = 1;                       ///< the factor on its opacity
    bool shows_images = true;              ///< a shearing box is repeated to the horizon
    std::size_t image_bodies = 4'000'000;  ///< at most so many bodies of its images are drawn one by one
};

}  // namespace triptych::asteroids
