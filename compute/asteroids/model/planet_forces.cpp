#include "compute/asteroids/model/planet_forces.hpp"

#include <algorithm>

namespace triptych::asteroids {
namespace {

/// The vector from a source of gravity to a body.
struct Offset {
    VectorAtNodes vector{};
    AtNodes squared{};

    Offset(const VectorAtNodes& source, const VectorAtNodes& body) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            for (std::size_t i = 0; i < collocation_nodes; ++i) {
                vector[axis][i] = body[axis][i] - source[axis][i];
                squared[i] += vector[axis][i] * vector[axis][i];
            }
        }
    }
};

void add_scaled(VectorAtNodes& sum, double factor, const VectorAtNodes& term) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        for (std::size_t i = 0; i < collocation_nodes; ++i) sum[axis][i] += factor * term[axis][i];
    }
}

/// The pull of a ball with gm = 1. Within `radius` it falls to zero.
VectorAtNodes unit_field(const Offset& offset, double softening, double radius) {
    AtNodes factor{};
    for (std::size_t i = 0; i < collocation_nodes; ++i) {
        const double outside = larger(offset.squared[i] + softening * softening, radius * radius);
        factor[i] = -1 / (outside * sqrt(outside));
    }
    VectorAtNodes field{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        for (std::size_t i = 0; i < collocation_nodes; ++i)
            field[axis][i] = factor[i] * offset.vector[axis][i];
    }
    return field;
}

void add_flattening(VectorAtNodes& field, const Offset& offset, const Oblateness& shape, double radius) {
    for (std::size_t i = 0; shape.j2_radius_squared != 0 && i < collocation_nodes; ++i) {
        const Triple r{offset.vector[0][i], offset.vector[1][i], offset.vector[2][i]};
        const double inverse = 1 / std::max(offset.squared[i], radius * radius);
        const double height = dot_3(r.data(), shape.pole.data());
        const double factor = 1.5 * shape.j2_radius_squared * inverse * inverse * sqrt(inverse);
        for (std::size_t axis = 0; axis < 3; ++axis)
            field[axis][i] +=
                factor * ((5 * height * height * inverse - 1) * r[axis] - 2 * height * shape.pole[axis]);
    }
}

VectorAtNodes attractor_field(const Physics& physics, std::size_t index, const Offset& offset) {
    VectorAtNodes field = unit_field(offset, 0, 0);
    add_flattening(field, offset, shape_at(physics.orbits->attractor_shapes, index), 0);
    return field;
}

VectorAtNodes held_at(const double* position) {
    VectorAtNodes place{};
    for (std::size_t axis = 0; axis < 3; ++axis) place[axis].fill(position[axis]);
    return place;
}

void add_relativity(PathAtNodes& path, const Offset& offset, double gm, double light_speed) {
    for (std::size_t i = 0; i < collocation_nodes; ++i) {
        const Triple r{offset.vector[0][i], offset.vector[1][i], offset.vector[2][i]};
        const Triple v{path.velocity[0][i], path.velocity[1][i], path.velocity[2][i]};
        const double distance = sqrt(offset.squared[i]);
        const double factor = gm / (light_speed * light_speed * distance * offset.squared[i]);
        const double radial = 4 * gm / distance - dot_3(v.data(), v.data());
        for (std::size_t axis = 0; axis < 3; ++axis)
            path.acceleration[axis][i] +=
                factor * (radial * r[axis] + 4 * dot_3(r.data(), v.data()) * v[axis]);
    }
}

}  // namespace

Oblateness shape_at(const std::vector<Oblateness>& shapes, std::size_t index) {
    return index < shapes.size() ? shapes[index] : Oblateness();
}

Triple pull_on_centre(const Physics& physics, const Body& planet) {
    const Offset offset(held_at(physics.attractors[0].position), held_at(planet.position));
    const VectorAtNodes field = attractor_field(physics, 0, offset);
    const double gm = physics.gravity.constant * planet.mass;
    return {-gm * field[0][0], -gm * field[1][0], -gm * field[2][0]};
}

VectorAtNodes accelerate_planets(const Physics& physics, std::span<const MovingPlanet> planets,
                                 std::span<PathAtNodes> paths) {
    const Orbits& orbits = *physics.orbits;
    const Gravity& gravity = physics.gravity;
    VectorAtNodes recoil{};
    for (PathAtNodes& path : paths) path.acceleration = {};
    for (std::size_t index = 0; index < physics.attractors.size(); ++index) {
        const Attractor& attractor = physics.attractors[index];
        const VectorAtNodes place = held_at(attractor.position);
        for (std::size_t a = 0; a < paths.size(); ++a) {
            const Offset offset(place, paths[a].position);
            const VectorAtNodes field = attractor_field(physics, index, offset);
            add_scaled(paths[a].acceleration, attractor.gm, field);
            if (index != 0) continue;
            if (gravity.recoils) add_scaled(recoil, -gravity.constant * planets[a].body.mass, field);
            if (orbits.forces.has_relativity)
                add_relativity(paths[a], offset, attractor.gm, orbits.forces.light_speed);
        }
    }
    for (std::size_t a = 0; a < paths.size(); ++a) {
        for (std::size_t b = a + 1; b < paths.size(); ++b) {
            const Offset offset(paths[b].position, paths[a].position);
            const double radii = planets[a].body.radius + planets[b].body.radius;
            VectorAtNodes field = unit_field(offset, gravity.softening, radii);
            add_flattening(field, offset, planets[a].shape, radii);
            add_flattening(field, offset, planets[b].shape, radii);
            add_scaled(paths[a].acceleration, gravity.constant * planets[b].body.mass, field);
            add_scaled(paths[b].acceleration, -gravity.constant * planets[a].body.mass, field);
        }
        add_scaled(paths[a].acceleration, -1, recoil);
    }
    return recoil;
}

}  // namespace triptych::asteroids
