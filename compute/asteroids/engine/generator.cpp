#include "compute/asteroids/engine/generator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numbers>

#include "compute/asteroids/engine/belt_generator.hpp"
#include "compute/asteroids/engine/collision/time_of_impact.h"
#include "compute/asteroids/engine/random_numbers.hpp"
#include "compute/asteroids/engine/setup.hpp"

namespace triptych::asteroids {
namespace {

constexpr int max_tries = 2000;

/// The bodies placed so far, each entered in every cell that its bounding cube touches.
class OverlapGrid {
public:
    OverlapGrid(const Physics& physics, double width, std::size_t count)
        : heads_(std::bit_ceil(4 * count), NOBODY) {
        setup_.boundary = boundary_of(physics.box);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const bool wraps = physics.box && physics.box->wraps(axis);
            setup_.box_size[axis] = wraps ? physics.box->max[axis] - physics.box->min[axis] : 0;
            laps_[axis] = static_cast<i64>(std::clamp(setup_.box_size[axis] / width, 1.0, 1e15));
            widths_[axis] = wraps ? setup_.box_size[axis] / static_cast<double>(laps_[axis]) : width;
        }
    }

    [[nodiscard]] bool is_clear_of(std::span<const Body> others, const Body& body) const {
        return std::ranges::none_of(others,
                                    [&](const Body& other) { return overlap(&body, &other, &setup_); });
    }

    bool try_add(const Body& body, std::vector<Body>& bodies) {
        bool is_free = true;
        for_each_cell(body, [&](u32& head) {
            for (u32 link = head; link != NOBODY && is_free; link = links_[link].next) {
                is_free = !overlap(&body, &bodies[links_[link].body], &setup_);
            }
        });
        if (!is_free) return false;
        for_each_cell(body, [&](u32& head) {
            links_.push_back({static_cast<u32>(bodies.size()), head});
            head = static_cast<u32>(links_.size() - 1);
        });
        bodies.push_back(body);
        return true;
    }

private:
    struct Link {
        u32 body;
        u32 next;
    };

    template <typename Visit>
    void for_each_cell(const Body& body, Visit visit) {
        const auto cell = [&](std::size_t axis, double side) {
            return static_cast<i64>(
                std::clamp(floor((body.position[axis] + side * body.radius) / widths_[axis]), -1e18, 1e18));
        };
        const auto wrapped = [&](i64 index, std::size_t axis) {
            return static_cast<u64>(is_periodic_on(&setup_, static_cast<int>(axis))
                                        ? (index % laps_[axis] + laps_[axis]) % laps_[axis]
                                        : index);
        };
        for (i64 z = cell(2, -1); z <= cell(2, 1); ++z) {
            for (i64 y = cell(1, -1); y <= cell(1, 1); ++y) {
                for (i64 x = cell(0, -1); x <= cell(0, 1); ++x) {
                    const u64 hash =
                        (wrapped(z, 2) * 0x9E3779B97F4A7C15 + wrapped(y, 1)) * 0xBF58476D1CE4E5B9;
                    visit(heads_[((hash >> 32) + wrapped(x, 0)) & (heads_.size() - 1)]);
                }
            }
        }
    }

    Setup setup_{};
    Triple widths_{};
    std::array<i64, 3> laps_{};
    std::vector<u32> heads_;
    std::vector<Link> links_;
};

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

void put_in_box(Body& body, const GeneratorSettings& settings, const Physics& physics,
                RandomNumbers& random) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double low = physics.box ? physics.box->min[axis] : -0.5 * settings.size;
        const double high = physics.box ? physics.box->max[axis] : 0.5 * settings.size;
        body.position[axis] = low + random.uniform() * (high - low);
        body.velocity[axis] = 0;
    }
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

/// Two balls, a fifth of their radius apart along x, around the middle of the box or the origin.
void put_in_clouds(Body& body, const GeneratorSettings& settings, const Physics& physics,
                   RandomNumbers& random) {
    const double side = random.uniform() < 0.5 ? -1 : 1;
    Triple within{};
    do {
        for (double& coordinate : within) coordinate = 2 * random.uniform() - 1;
    } while (dot_3(within.data(), within.data()) > 1);
    const Triple centre{1.1 * side, 0.5 * settings.offset * side, 0};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double middle = physics.box ? 0.5 * (physics.box->min[axis] + physics.box->max[axis]) : 0;
        body.position[axis] = middle + settings.size * (centre[axis] + within[axis]);
        body.velocity[axis] = axis == 0 ? -0.5 * side * settings.approach : 0;
    }
}

void put_in_shape(Body& body, std::size_t index, const GeneratorSettings& settings, const Physics& physics,
                  const std::optional<PlanetOrbit>& planet, RandomNumbers& random) {
    switch (settings.shape) {
        case GeneratorSettings::Shape::box: put_in_box(body, settings, physics, random); break;
        case GeneratorSettings::Shape::ring: put_in_ring(body, settings, physics, random); break;
        case GeneratorSettings::Shape::belt:
            put_in_belt(body, index, settings, physics.attractors[0], planet, random);
            break;
        case GeneratorSettings::Shape::clouds: put_in_clouds(body, settings, physics, random); break;
    }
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
    RandomNumbers random(settings.seed);
    const std::vector<double> radii = draw_radii(settings, random);
    OverlapGrid placed(physics, std::max(6 * radii[radii.size() / 10], radii[0] / 16), radii.size());
    std::vector<Body> bodies;
    bodies.reserve(radii.size() + obstacles.size());  // which the caller may add
    for (const double radius : radii) {
        Body body{{}, radius, {}, settings.mass * std::pow(radius / settings.min_radius, 3)};
        for (int tries = 0;; ++tries) {
            if (tries == max_tries) {
                throw InputError(
                    place,
                    fmt::format("only {} of the {} bodies fit without overlap; ask for fewer or smaller "
                                "ones, or for more room",
                                bodies.size(), radii.size()));
            }
            put_in_shape(body, bodies.size(), settings, physics, planet, random);
            if (fits_box(body, physics.box) && placed.is_clear_of(obstacles, body) &&
                placed.try_add(body, bodies))
                break;
        }
        for (double& speed : bodies.back().velocity)
            speed += settings.speed * std::numbers::inv_sqrt3 * random.normal();
    }
    return bodies;
}

}  // namespace triptych::asteroids
