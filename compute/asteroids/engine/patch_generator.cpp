#include "compute/asteroids/engine/patch_generator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "compute/asteroids/engine/overlap_grid.hpp"
#include "compute/asteroids/engine/random_numbers.hpp"

namespace triptych::asteroids {
namespace {

/// The most of the midplane's volume that the bodies fill at first.
constexpr double midplane_filling = 0.15;
constexpr int tries_in_patch = 2000;

/// The mean power of the radius over a part of the size distribution, which runs from the largest body at 0
/// to the smallest at 1.
double mean_power_of_radius(const PatchSettings& settings, double power, double from, double to) {
    const double smallest = std::pow(settings.min_radius, power);
    const double tail = std::pow(settings.min_radius / settings.max_radius, settings.size_exponent);
    if (tail > 1 - 1e-6) return smallest;
    const double low = tail + from * (1 - tail);
    const double width = (to - from) * (1 - tail);
    const double order = 1 - power / settings.size_exponent;
    const double span = std::log1p(width / low);
    return smallest * std::pow(low, order) * (order == 0 ? span : std::expm1(order * span) / order) / width;
}

/// Bodies at the origin, the largest first. Each stands for an equal part of the size distribution, so the
/// patch has its area or its mass exactly.
std::vector<Body> sized_bodies(const PatchSettings& settings) {
    const double power = settings.surface_density != 0 ? 3 : 2;
    const auto count = static_cast<double>(settings.count);
    std::vector<Body> bodies(settings.count);
    for (double rank = 0; Body & body : bodies) {
        body.radius =
            settings.max_radius > settings.min_radius
                ? std::pow(mean_power_of_radius(settings, power, rank / count, (rank + 1) / count), 1 / power)
                : settings.min_radius;
        body.mass = 4 * std::numbers::pi / 3 * settings.density * body.radius * body.radius * body.radius;
        ++rank;
    }
    return bodies;
}

}  // namespace

Triple corner_of_patch(const PatchSettings& settings) {
    const double area_of_body =
        settings.surface_density != 0
            ? 4 * std::numbers::pi / 3 * settings.density * mean_power_of_radius(settings, 3, 0, 1) /
                  settings.surface_density
            : std::numbers::pi * mean_power_of_radius(settings, 2, 0, 1) / settings.optical_depth;
    const double half = 0.5 * sqrt(static_cast<double>(settings.count) * area_of_body / settings.aspect);
    return {half, half * settings.aspect, std::min(half, 3 * settings.max_radius)};
}

std::vector<Body> generate_patch(const PatchSettings& settings, const Physics& physics,
                                 const SourceLocation& place, std::span<const Body> obstacles) {
    const Box& box = *physics.box;
    const double width = box.max[0] - box.min[0];
    const double length = box.max[1] - box.min[1];
    std::vector<Body> bodies = sized_bodies(settings);
    if (4 * bodies[0].radius >= std::min(width, length))
        throw InputError(place,
                         fmt::format("the patch is {:.3g} by {:.3g}, which is too small for a body of radius "
                                     "{:.3g}; ask for more bodies or a larger box",
                                     width, length, bodies[0].radius));
    double mass = 0;
    double weighted_radii = 0;
    for (const Body& body : bodies) {
        mass += body.mass;
        weighted_radii += body.mass * body.radius;
    }
    // Collisions keep a ring at about the shear across a body, and self-gravity at Toomre's Q of 1 or more.
    const double surface_density = mass / (width * length);
    const double toomre =
        physics.gravity.first_source == 0 ? 3.36 * physics.gravity.constant * surface_density / box.omega : 0;
    const double dispersion = settings.speed ? *settings.speed * std::numbers::inv_sqrt3
                                             : std::max(box.omega * weighted_radii / mass, toomre);
    const double thickness =
        std::max(dispersion / physics.vertical_omega(),
                 surface_density / settings.density / midplane_filling / sqrt(2 * std::numbers::pi));

    std::vector<Body> solids(obstacles.begin(), obstacles.end());
    for (const Attractor& attractor : physics.attractors) {
        const double* at = attractor.position;
        if (attractor.radius > 0) solids.push_back({{at[0], at[1], at[2]}, attractor.radius, {}, 1});
    }
    RandomNumbers random(settings.seed);
    OverlapGrid placed(physics, bodies);
    for (std::size_t index = 0; index < bodies.size(); ++index) {
        Body& body = bodies[index];
        int tries = 0;
        do {
            if (tries++ == tries_in_patch)
                throw InputError(place, fmt::format("only {} of the {} bodies find room in the patch", index,
                                                    bodies.size()));
            body.position[0] = box.min[0] + width * random.uniform();
            body.position[1] = box.min[1] + length * random.uniform();
            body.position[2] = thickness * random.normal();
        } while (!placed.is_clear_of(solids, body) || !placed.try_add(index, bodies));
        for (double& speed : body.velocity) speed = dispersion * random.normal();
        body.velocity[1] *= 0.5;  // as on an epicycle
    }
    // The patch as a whole makes no epicycle.
    Triple drift{};
    double height = 0;
    for (const Body& body : bodies) {
        for (std::size_t axis = 0; axis < 3; ++axis) drift[axis] += body.mass / mass * body.velocity[axis];
        height += solids.empty() ? body.mass / mass * body.position[2] : 0;
    }
    for (Body& body : bodies) {
        for (std::size_t axis = 0; axis < 3; ++axis) body.velocity[axis] -= drift[axis];
        body.position[2] -= height;
        body.velocity[1] -= 1.5 * box.omega * body.position[0];
    }
    return bodies;
}

}  // namespace triptych::asteroids
