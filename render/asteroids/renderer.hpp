#pragma once

#include <optional>
#include <vector>

#include "render/asteroids/camera.hpp"
#include "render/image.hpp"
#include "render/shader.hpp"

namespace triptych::asteroids {

/// bodies.vert agrees on the order.
enum class Tint : std::uint8_t { rock, speed, cell };

struct Planet {
    glm::dvec3 position{};
    double radius = 0;
};

struct Cuboid {
    glm::dvec3 corner{};
    glm::dvec3 size{};
};

/// A buffer of Sprites, and all else that a picture of them needs.
struct Tableau {
    std::size_t bodies = 0;
    glm::dvec3 anchor{};  ///< that the sprites' positions are relative to
    glm::dvec3 cell_size{};
    double typical_speed = 1;
    double extent = 1;  ///< the radius of the field, roughly
    std::vector<Planet> planets;
    std::optional<Cuboid> box;
};

struct Look {
    OrbitCamera camera;
    Tint tint = Tint::rock;
    bool shows_cells = false;
    double magnification = 1;  ///< of the bodies
};

/// Draws each body as one instance of a quad that its shader turns into a lit rock.
class Renderer {
public:
    void draw(GLuint sprites, const Tableau& tableau, const Look& look, Size size) const;

private:
    void draw_sky(const OrbitCamera& camera, Size size) const;
    void draw_planets(const Tableau& tableau, const Look& look) const;
    void draw_lines(const Tableau& tableau, const Look& look) const;

    ScreenPass sky_{"sky.frag"};
    Shader bodies_{"bodies.vert", "bodies.frag"};
    Shader lines_{"cuboids.vert", "cuboids.frag"};
    GlVertexArray sprite_attributes_;
    GlVertexArray constant_attributes_;
};

}  // namespace triptych::asteroids
