#include "compute/asteroids/sim/contact_settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numbers>
#include <utility>

#include "compute/asteroids/engine/grid_plan.hpp"
#include "compute/asteroids/engine/setup.hpp"
#include "compute/asteroids/engine/tolerances.h"
#include "compute/asteroids/model/body.h"
#include "compute/asteroids/sim/settings.hpp"

namespace triptych::asteroids {
namespace {

/// From this filling on, inelastic bodies that pull each other soon form piles.
constexpr double piling_filling = 1e-3;
/// The most collisions of a body in a step, on average. With more, some come out of order or are missed.
constexpr double max_collisions_in_step = 0.4;
/// The same for nearly elastic bodies that pull each other. Each bounce there leaves an error in the energy,
/// which goes with the square of the step, and no loss hides it.
constexpr double max_elastic_collisions_in_step = 0.025;
/// The fraction of the bodies that must press on others in each step for the field to count as piling up.
constexpr double piling_fraction = 0.05;

/// The volume of the box where it is closed, and else of the bodies' region.
double volume_of(std::span<const Body> bodies, const std::optional<Box>& box) {
    const Box bulk = bulk_of(bodies, 0.02);
    double radii = 0;
    for (const Body& body : bodies) radii += body.radius;
    double volume = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const bool is_closed = box && box->boundaries[axis] != Boundary::open;
        volume *= is_closed
                      ? box->max[axis] - box->min[axis]
                      : bulk.max[axis] - bulk.min[axis] + 2 * radii / static_cast<double>(bodies.size());
    }
    return std::max(volume, 1e-200);
}

double own_volume(std::span<const Body> bodies) {
    double cubes = 0;
    for (const Body& body : bodies) cubes += body.radius * body.radius * body.radius;
    return 4 * std::numbers::pi / 3 * cubes;
}

}  // namespace

u64 review_interval(u64 step) {
    return std::clamp<u64>(std::bit_floor(step), 1, 32);
}

double filling_of(std::span<const Body> bodies) {
    return own_volume(bodies) / volume_of(bodies, std::nullopt);
}

std::string_view key_that_needs_soft_contacts(const Scene& scene) {
    if (collisions_of(scene) != Collisions::bounce) return {};
    const auto model = scene.choice<ContactModel>("contacts.model");
    for (const std::string_view key : soft_contact_keys) {
        if (scene.real(key) == 0) continue;
        if (model == ContactModel::hard)
            throw InputError(scene.place_of(key),
                             fmt::format("'{}' needs soft contacts, but contacts.model is hard", key));
        return key;
    }
    return model == ContactModel::soft ? "contacts.model" : "";
}

bool starts_soft(const Scene& scene, const FieldFacts& facts) {
    const Physics physics = physics_of(scene);
    const bool has_floor = physics.box && std::ranges::count(physics.box->boundaries, Boundary::walls) != 0 &&
                           (physics.gravity.uniform != Triple() || !physics.attractors.empty());
    const bool is_piling = has_floor || (scene.flag("gravity.mutual") && facts.filling > piling_filling);
    return soft_contacts_of(scene, is_piling).has_value();
}

std::optional<SoftContacts> soft_contacts_of(const Scene& scene, bool is_piling) {
    const Physics physics = physics_of(scene);
    // In a ring the tide tears most piles apart.
    const bool piles_up = is_piling && physics.is_inelastic() && physics.omega() == 0 &&
                          collisions_of(scene) == Collisions::bounce &&
                          scene.choice<ContactModel>("contacts.model") == ContactModel::automatic;
    if (key_that_needs_soft_contacts(scene).empty() && !piles_up) return std::nullopt;
    return SoftContacts{scene.real("friction"), scene.real("rolling_friction"), scene.real("cohesion"),
                        scene.real("contacts.overlap"), scene.real("forces.spin_up")};
}

double estimated_rate(std::span<const Body> sample, u64 count, const Physics& physics) {
    if (count < 16) return 0;
    const auto size = static_cast<double>(sample.size());
    Triple drift{};
    double speeds = 0;
    double radii = 0;
    double squared_radii = 0;
    for (const Body& sampled : sample) {
        const Body body = over_shear(sampled, physics);
        for (std::size_t axis = 0; axis < 3; ++axis) drift[axis] += body.velocity[axis] / size;
        speeds += dot_3(body.velocity, body.velocity) / size;
        radii += body.radius / size;
        squared_radii += body.radius * body.radius / size;
    }
    const double density = static_cast<double>(count) / volume_of(sample, physics.box);
    const double room = std::max(1 - own_volume(sample) / size * density, 0.4);
    const double relative_speed = sqrt(2 * std::max(speeds - dot_3(drift.data(), drift.data()), 0.0));
    return density * 2 * std::numbers::pi * (squared_radii + radii * radii) * relative_speed /
           (room * room * room);
}

bool review_traffic(ContactTraffic& traffic, const Totals& totals, u32 bodies, u64 steps, double dt) {
    const auto collisions =
        static_cast<double>(totals.collisions - std::exchange(traffic.collisions, totals.collisions));
    const auto pressing =
        static_cast<double>(totals.pressing - std::exchange(traffic.pressing, totals.pressing));
    const double body_steps = bodies * static_cast<double>(steps);
    const bool starts_piling = !traffic.is_piling && pressing >= std::max(piling_fraction * body_steps, 4.0);
    traffic.is_piling = traffic.is_piling || starts_piling;
    // A few collisions tell no rate, and a rate that changed at each review would change the step too.
    const double rate = 2 * collisions / (body_steps * dt);
    const bool has_changed = rate < traffic.rate / 1.5 || (rate > 1.2 * traffic.rate && collisions >= 16);
    if (has_changed) traffic.rate = rate;
    return starts_piling || has_changed;
}

u64 substeps_for(const ContactTraffic& traffic, const Physics& physics, std::span<const Body> sample) {
    const double dt = physics.dt;
    const bool keeps_energy = physics.gravity.first_source == 0 && physics.restitution > NEARLY_ELASTIC &&
                              physics.bridges.exponent == 0;
    const double parts =
        traffic.rate * dt / (keeps_energy ? max_elastic_collisions_in_step : max_collisions_in_step);
    if (!(parts > 1)) return 1;
    // In a jam the rate does not fall with the step. It is of no use to divide the way of the fastest further
    // than a hundredth of a radius.
    double fastest = 0;
    for (const Body& sampled : sample) {
        const Body body = over_shear(sampled, physics);
        fastest = std::max(fastest, body.radius > 0 ? speed_of(&body) / body.radius : 0);
    }
    return std::bit_ceil(
        static_cast<u64>(std::ceil(std::min({parts, std::max(100 * fastest * dt, 16.0), 0x1p40}))));
}

}  // namespace triptych::asteroids
