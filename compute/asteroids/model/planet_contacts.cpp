#include "compute/asteroids/model/planet_contacts.hpp"

#include <algorithm>

namespace triptych::asteroids {
namespace {

/// The least speed at which two planets part after a bounce, as a fraction of their escape speed. Without it,
/// inelastic ones would bounce ever more often, and time would stand still.
constexpr double least_rebound = 0.02;

void absorb(Body& planet, const Motion& relative, double mass, double radius) {
    const double share = mass / (planet.mass + mass);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        planet.position[axis] += share * relative.position[axis];
        planet.velocity[axis] += share * relative.velocity[axis];
    }
    planet.mass += mass;
    planet.radius = joint_radius(planet.radius, radius);
}

}  // namespace

Motion motion_of(const Body& body) {
    Motion motion{};
    std::ranges::copy(body.position, motion.position);
    std::ranges::copy(body.velocity, motion.velocity);
    return motion;
}

Motion relative_to(const Motion& origin, const Motion& motion) {
    return motion_seen_from(&origin, &motion);
}

std::optional<double> time_of_contact(const Track& one, const Track& other, double reach, double length) {
    const auto is_inside = [&](const Motion& a, const Motion& b) {
        const Motion relative = relative_to(a, b);
        return dot_3(relative.position, relative.position) < reach * reach;
    };
    for (int node = 1; node <= TRACK_INTERVALS; ++node) {
        if (!is_inside(one.nodes[node], other.nodes[node]) ||
            is_inside(one.nodes[node - 1], other.nodes[node - 1]))
            continue;
        double outside = static_cast<double>(node - 1) / TRACK_INTERVALS;
        double inside = static_cast<double>(node) / TRACK_INTERVALS;
        for (int halving = 0; halving < 32; ++halving) {
            const double middle = 0.5 * (outside + inside);
            (is_inside(track_polynomial(&one, middle, length), track_polynomial(&other, middle, length))
                 ? inside
                 : outside) = middle;
        }
        return inside;
    }
    return std::nullopt;
}

std::optional<OrbitEvent> collide_planets(MovingPlanet& one, MovingPlanet& other, const Physics& physics) {
    const bool one_leads = one.body.mass >= other.body.mass;
    MovingPlanet& heavy = one_leads ? one : other;
    MovingPlanet& light = one_leads ? other : one;
    const Motion relative = relative_to(motion_of(heavy.body), motion_of(light.body));
    OrbitEvent event{0,        0,        relative, light.body.mass, light.body.radius, EVENT_PASSING,
                     light.id, heavy.id, 1};
    if (physics.collisions == Collisions::detect) return event;
    if (physics.collisions != Collisions::bounce) {
        absorb(heavy.body, relative, light.body.mass, light.body.radius);
        make_gone(&light.body);
        event.kind = EVENT_IMPACT;
        return event;
    }
    const double distance = sqrt(dot_3(relative.position, relative.position));
    const double closing = -dot_3(relative.position, relative.velocity) / distance;
    if (!(closing > 0)) return std::nullopt;
    const double mass = heavy.body.mass + light.body.mass;
    const double rebound =
        std::max(physics.restitution * closing,
                 std::min(closing, least_rebound * sqrt(2 * physics.gravity.constant * mass / distance)));
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double change = (closing + rebound) * relative.position[axis] / distance;
        light.body.velocity[axis] += change * (heavy.body.mass / mass);
        heavy.body.velocity[axis] -= change * (light.body.mass / mass);
    }
    event.kind = EVENT_BOUNCE;
    return event;
}

void take_hit(Body& planet, const OrbitEvent& hit, const Physics& physics) {
    const double rest = physics.dt - hit.time;
    Motion relative = hit.relative;
    if (hit.kind == EVENT_IMPACT && physics.has_contacts()) {
        for (std::size_t axis = 0; axis < 3; ++axis)
            relative.position[axis] += rest * relative.velocity[axis];
        absorb(planet, relative, hit.mass, hit.radius);
    }
    if (hit.kind != EVENT_BOUNCE && hit.kind != EVENT_LANDING) return;
    const double along = (1 + physics.restitution) * dot_3(relative.position, relative.velocity) /
                         dot_3(relative.position, relative.position);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double change =
            hit.mass / (planet.mass + hit.mass) *
            (hit.kind == EVENT_LANDING ? relative.velocity[axis] : along * relative.position[axis]);
        planet.velocity[axis] += change;
        planet.position[axis] += rest * change;
    }
}

}  // namespace triptych::asteroids
