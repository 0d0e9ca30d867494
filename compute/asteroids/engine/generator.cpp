#include "compute/asteroids/engine/generator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "compute/asteroids/engine/belt_generator.hpp"
#include "compute/asteroids/engine/overlap_grid.hpp"
#include "compute/asteroids/engine/packing.hpp"
#include "compute/asteroids/engine/random_numbers.hpp"

namespace triptych::asteroids {
namespace {

constexpr int max_tries = 2000;
/// Bodies that are placed one by one soon find room at this filling, and many equal ones never at that.
constexpr double loose_filling = 0.2;
constexpr double saturated_filling = 0.42;

/// Random radii, largest first, since those are the hardest to place.
std::vector<double> draw_radii(const GeneratorSettings& settings, RandomNumbers& random) {
    std::vector<double> radii(settings.count, settings.min_radius);
    if (settings.max_radius <= settings.min_radius) return radii;
    const double tail = std::pow(settings.min_radius / settings.max_radius, settings.size_exponent);
    for (double& radius : radii)
        radius *= std::pow(1 - random.uniform() * (1 - tail), -1 / settings.size_exponent);
    std::ranges::sort(radii, std::greater());
    return radii;
}

/// What the shape `box` fills: the scene's box, or a cube. `GeneratorSettings::centre` moves its open axes.
Box region_to_fill(const GeneratorSettings& settings, const Physics& physics) {
    const double half = 0.5 * settings.size;
    Box region =
        physics.box.value_or(Box{{-half, -half, -half}, {half, half, half}, on_all_axes(Boundary::open)});
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (region.boundaries[axis] != Boundary::open) continue;
        region.min[axis] += settings.centre[axis];
        region.max[axis] += settings.centre[axis];
    }
    return region;
}

void put_in_box(Body& body, const GeneratorSettings& settings, const Physics& physics,
                RandomNumbers& random) {
    const Box region = region_to_fill(settings, physics);
    for (std::size_t axis = 0; axis < 3; ++axis)
        body.position[axis] = region.min[axis] + random.uniform() * (region.max[axis] - region.min[axis]);
}

void put_in_column(Body& body, const GeneratorSettings& settings, RandomNumbers& random) {
    const double distance = std::max(settings.size - body.radius, 0.0) * sqrt(random.uniform());
    const double angle = 2 * std::numbers::pi * random.uniform();
    body.position[0] = distance * std::cos(angle);
    body.position[1] = distance * std::sin(angle);
    body.position[2] = std::max(settings.height - 2 * body.radius, 0.0) * (random.uniform() - 0.5);
}

void put_in_ring(Body& body, const GeneratorSettings& settings, const Physics& physics,
                 RandomNumbers& random) {
    const Attractor centre = physics.attractors.empty() ? Attractor{} : physics.attractors[0];
    const double hole = settings.inner * settings.inner;
    const double distance = settings.size * sqrt(hole + (1 - random.uniform()) * (1 - hole));
    const double angle = 2 * std::numbers::pi * random.uniform();
    const double speed = sqrt(std::max(centre.gm, 0.0) / distance);
    const Triple offset{distance * std::cos(angle), distance * std::sin(angle),
                        0.5 * settings.thickness * settings.size * random.normal()};
    const Triple velocity{-speed * std::sin(angle), speed * std::cos(angle), 0};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        body.position[axis] = centre.position[axis] + offset[axis];
        body.velocity[axis] = velocity[axis];
    }
}

/// `centre` is in radii, from the middle of the box or the origin.
void put_in_ball(Body& body, const Triple& centre, const GeneratorSettings& settings, const Physics& physics,
                 RandomNumbers& random) {
    Triple within{};
    do {
        for (double& coordinate : within) coordinate = 2 * random.uniform() - 1;
    } while (dot_3(within.data(), within.data()) > 1);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double middle = physics.box ? 0.5 * (physics.box->min[axis] + physics.box->max[axis]) : 0;
        body.position[axis] = middle + settings.size * (centre[axis] + within[axis]);
    }
}

/// Two balls, a fifth of their radius apart along x.
void put_in_clouds(Body& body, const GeneratorSettings& settings, const Physics& physics,
                   RandomNumbers& random) {
    const double side = random.uniform() < 0.5 ? -1 : 1;
    put_in_ball(body, {1.1 * side, 0.5 * settings.offset * side, 0}, settings, physics, random);
    body.velocity[0] = -0.5 * side * settings.approach;
}

void put_in_shape(Body& body, std::size_t index, const GeneratorSettings& settings, const Physics& physics,
                  const std::optional<PlanetOrbit>& planet, RandomNumbers& random) {
    switch (settings.shape) {
        case GeneratorSettings::Shape::box: put_in_box(body, settings, physics, random); return;
        case GeneratorSettings::Shape::ring: put_in_ring(body, settings, physics, random); break;
        case GeneratorSettings::Shape::belt:
            put_in_belt(body, index, settings, physics.attractors[0], planet, random);
            break;
        case GeneratorSettings::Shape::ball: put_in_ball(body, {}, settings, physics, random); break;
        case GeneratorSettings::Shape::clouds: put_in_clouds(body, settings, physics, random); break;
        case GeneratorSettings::Shape::column: put_in_column(body, settings, random); break;
        case GeneratorSettings::Shape::pile:
        case GeneratorSettings::Shape::patch: break;
    }
    for (std::size_t axis = 0; axis < 3; ++axis) body.position[axis] += settings.centre[axis];
}

bool fits_box(const Body& body, const std::optional<Box>& box) {
    for (std::size_t axis = 0; axis < 3 && box; ++axis) {
        if (2 * body.radius >= box->max[axis] - box->min[axis]) return false;
        if (!box->has_walls(axis)) continue;
        if (body.position[axis] - body.radius <= box->min[axis] ||
            body.position[axis] + body.radius >= box->max[axis])
            return false;
    }
    return true;
}

[[noreturn]] void refuse_crowd(const SourceLocation& place, std::string_view how_many) {
    throw InputError(
        place, fmt::format("{} bodies fit without overlap; ask for fewer or smaller ones, or for more room",
                           how_many));
}

void add_random_velocity(Body& body, const GeneratorSettings& settings, RandomNumbers& random) {
    for (double& speed : body.velocity) speed += settings.speed * std::numbers::inv_sqrt3 * random.normal();
}

/// Puts one body after the other at a random place that is free. Returns how many found one.
std::size_t scatter(std::span<Body> bodies, const GeneratorSettings& settings, const Physics& physics,
                    const std::optional<PlanetOrbit>& planet, std::span<const Body> solids,
                    RandomNumbers& random) {
    OverlapGrid placed(physics, bodies);
    for (std::size_t index = 0; index < bodies.size(); ++index) {
        Body& body = bodies[index];
        int tries = 0;
        do {
            if (tries++ == max_tries) return index;
            put_in_shape(body, index, settings, physics, planet, random);
        } while (!fits_box(body, physics.box) || !placed.is_clear_of(solids, body) ||
                 !placed.try_add(index, bodies));
        add_random_velocity(body, settings, random);
    }
    return bodies.size();
}

void fill_box(std::span<Body> bodies, const GeneratorSettings& settings, const Physics& physics,
              std::span<const Body> solids, const SourceLocation& place, RandomNumbers& random) {
    const Box region = region_to_fill(settings, physics);
    double filling = solid_volume(bodies);
    bool fits_largest = true;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double width = region.max[axis] - region.min[axis];
        filling /= width + (region.boundaries[axis] == Boundary::open ? 2 * bodies[0].radius : 0);
        fits_largest = fits_largest && (!physics.box || 2 * bodies[0].radius < width);
    }
    const bool is_saturated =
        bodies.size() >= 1000 && bodies[0].radius == bodies.back().radius && filling > saturated_filling;
    if (!is_saturated && scatter(bodies, settings, physics, {}, solids, random) == bodies.size()) return;
    for (Body& body : bodies) std::ranges::fill(body.velocity, 0);
    if (!fits_largest || filling > 0.9 || !pack_in_box(bodies, region, solids, random))
        refuse_crowd(place, fmt::format("they would fill {:.0f} % of the box, and not all of the {}",
                                        100 * filling, bodies.size()));
    for (Body& body : bodies) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const double period = region.max[axis] - region.min[axis];
            if (region.wraps(axis))
                body.position[axis] -= period * floor((body.position[axis] - region.min[axis]) / period);
        }
        add_random_velocity(body, settings, random);
    }
}

/// The position and velocity of the centre of mass.
Body barycentre_of(std::span<const Body> bodies) {
    Body centre{};
    for (const Body& body : bodies) centre.mass += body.mass;
    for (const Body& body : bodies) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            centre.position[axis] += body.mass / centre.mass * body.position[axis];
            centre.velocity[axis] += body.mass / centre.mass * body.velocity[axis];
        }
    }
    return centre;
}

void make_pile(std::span<Body> bodies, const GeneratorSettings& settings, const Physics& physics,
               std::span<const Body> solids, const SourceLocation& place, RandomNumbers& random) {
    pack_in_pile(bodies, settings.axes, random);
    for (Body& body : bodies) add_random_velocity(body, settings, random);
    const Body centre = barycentre_of(bodies);
    const OverlapGrid space(physics, bodies[0].radius, 1);
    for (Body& body : bodies) {
        bool meets_itself = false;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const double offset = body.position[axis] - centre.position[axis];
            body.position[axis] = settings.centre[axis] + offset;
            body.velocity[axis] -= centre.velocity[axis];
            if (physics.box && physics.box->wraps(axis) &&
                2 * (fabs(offset) + body.radius) >= physics.box->max[axis] - physics.box->min[axis])
                meets_itself = true;
        }
        if (meets_itself || !fits_box(body, physics.box))
            throw InputError(
                place,
                "the pile does not fit in the box; enlarge that, or move the pile with generator.center");
        if (!space.is_clear_of(solids, body))
            throw InputError(
                place, "the pile overlaps a planet or a solid attractor; move it with generator.center");
    }
}

void set_in_motion(std::span<Body> bodies, const GeneratorSettings& settings) {
    if (settings.spin == 0 && settings.velocity == Triple()) return;
    const Body centre = barycentre_of(bodies);
    for (Body& body : bodies) {
        body.velocity[0] -= settings.spin * (body.position[1] - centre.position[1]);
        body.velocity[1] += settings.spin * (body.position[0] - centre.position[0]);
        for (std::size_t axis = 0; axis < 3; ++axis) body.velocity[axis] += settings.velocity[axis];
    }
}

}  // namespace

GeneratorSettings GeneratorSettings::resized_from(std::size_t sized_for) const {
    const double ratio = static_cast<double>(sized_for) / static_cast<double>(count);
    // A ring or belt keeps the area that its bodies cover, and the others the volume that they fill.
    const double scale = shape == Shape::ring || shape == Shape::belt ? sqrt(ratio) : std::cbrt(ratio);
    GeneratorSettings resized = *this;
    resized.min_radius *= scale;
    resized.max_radius *= scale;
    resized.mass *= ratio;
    return resized;
}

std::vector<Body> generate_bodies(const GeneratorSettings& settings, const Physics& physics,
                                  const SourceLocation& place, std::span<const Body> obstacles) {
    if (settings.shape == GeneratorSettings::Shape::belt &&
        (physics.attractors.empty() || physics.attractors[0].gm <= 0))
        throw InputError(place, "a belt needs an attractor with a positive 'gm' to orbit");
    const std::optional<PlanetOrbit> planet = orbit_of_heaviest(obstacles, physics);
    if (!settings.resonances.empty() && (!planet || settings.shape != GeneratorSettings::Shape::belt))
        throw InputError(place,
                         "generator.resonances needs the shape 'belt', and a planet on a closed orbit");
    std::vector<Body> solids(obstacles.begin(), obstacles.end());
    for (const Attractor& attractor : physics.attractors) {
        if (attractor.radius == 0) continue;
        solids.push_back({{}, attractor.radius, {}, 1});
        std::ranges::copy(attractor.position, solids.back().position);
    }
    RandomNumbers random(settings.seed);
    std::vector<Body> bodies;
    bodies.reserve(settings.count + obstacles.size());  // which the caller may add
    for (const double radius : draw_radii(settings, random))
        bodies.push_back({{}, radius, {}, settings.mass * std::pow(radius / settings.min_radius, 3)});

    if (settings.shape == GeneratorSettings::Shape::pile) {
        make_pile(bodies, settings, physics, solids, place, random);
    } else if (settings.shape == GeneratorSettings::Shape::box) {
        fill_box(bodies, settings, physics, solids, place, random);
    } else {
        GeneratorSettings sized = settings;
        if (sized.height == 0) {
            sized.height = 2 * bodies[0].radius + solid_volume(bodies) / loose_filling /
                                                      (std::numbers::pi * settings.size * settings.size);
        }
        const std::size_t placed = scatter(bodies, sized, physics, planet, solids, random);
        if (placed < bodies.size())
            refuse_crowd(place, fmt::format("only {} of the {}", placed, bodies.size()));
    }
    set_in_motion(bodies, settings);
    if (physics.omega() != 0) {
        const bool is_rigid = settings.shape == GeneratorSettings::Shape::pile;
        for (Body& body : bodies)
            body.velocity[1] -= 1.5 * physics.omega() * (is_rigid ? settings.centre[0] : body.position[0]);
    }
    return bodies;
}

}  // namespace triptych::asteroids
