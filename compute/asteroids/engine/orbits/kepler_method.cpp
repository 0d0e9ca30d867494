#include "compute/asteroids/engine/orbits/kepler_method.hpp"

#include <algorithm>
#include <tuple>

#include "compute/asteroids/engine/orbits/chords.h"
#include "compute/asteroids/engine/tolerances.h"

namespace triptych::asteroids {
namespace {

u32 contact_of(Collisions collisions) {
    if (collisions == Collisions::off) return CONTACT_IGNORED;
    if (collisions == Collisions::detect) return CONTACT_PASSES;
    return collisions == Collisions::bounce ? CONTACT_BOUNCES : CONTACT_REMOVES;
}

void put_in_order(std::vector<OrbitEvent>& events) {
    const auto key = [](const OrbitEvent& event) {
        return std::tuple(event.step, event.time, event.body, event.kind, event.planet);
    };
    std::ranges::sort(events, {}, key);
    events.erase(std::ranges::unique(events, {}, key).begin(), events.end());
}

/// Moves all bodies on their orbits. The planets are on the host meanwhile, and gone from the device.
std::vector<OrbitEvent> orbit(StepStages& stages, OrbitStages& orbits, const Physics& physics, u32 count,
                              u64 steps) {
    const u32 first_planet = physics.orbits->first_planet;
    PlanetSystem planets(physics,
                         first_planet < count ? orbits.read_from(first_planet) : std::vector<Body>());
    const std::size_t planet_count = planets.ids().size();
    if (planet_count != 0) orbits.overwrite(first_planet, planets.ids(), std::vector<Body>(planet_count));

    if (physics.has_contacts()) orbits.run_chord_pass(CHORDS_NOTE_START);
    std::vector<OrbitEvent> events;
    const std::vector<OrbitEvent> of_planets =
        planets.advance(steps, [&](const Ephemeris& ephemeris) { orbits.follow(ephemeris, events); });
    events.insert(events.end(), of_planets.begin(), of_planets.end());
    put_in_order(events);
    if (physics.has_contacts()) {
        orbits.run_chord_pass(CHORDS_ENTER);
        stages.broad_phase();
        stages.resolve_contacts();
        stages.drift();
        orbits.run_chord_pass(CHORDS_LEAVE);
        planets.take_hits(events);
    } else {
        stages.note_movement();
        stages.count_steps(steps);
    }
    if (planet_count != 0) orbits.overwrite(first_planet, planets.ids(), planets.bodies());
    return events;
}

}  // namespace

OrbitSetup make_orbit_setup(const Physics& physics) {
    const Orbits& orbits = *physics.orbits;
    const Forces& forces = orbits.forces;
    const Attractor& centre = physics.attractors[0];
    const Oblateness shape = shape_at(orbits.attractor_shapes, 0);
    OrbitSetup setup{};
    std::ranges::copy(centre.position, setup.centre);
    setup.gm = centre.gm;
    setup.felt_gm = centre.gm * (1 - forces.radiation);
    setup.centre_radius = orbits.centre_radius;
    setup.is_centre_solid = static_cast<u32>(orbits.is_centre_solid);
    setup.oblateness = 1.5 * centre.gm * shape.j2_radius_squared;
    std::ranges::copy(shape.pole, setup.pole);
    setup.tolerance = orbits.tolerance;
    setup.close_gradient = CLOSE_GRADIENT * sqrt(orbits.tolerance);
    setup.approach_distance = orbits.approach_distance;
    if (orbits.escape_distance != 0)
        setup.inverse_escape_squared = 1 / (orbits.escape_distance * orbits.escape_distance);
    setup.restitution = physics.restitution;
    if (forces.has_relativity) setup.relativity = centre.gm / (forces.light_speed * forces.light_speed);
    setup.radiation_drag = forces.radiation * centre.gm / forces.light_speed;
    setup.drag = forces.drag;
    setup.gas_speed = forces.gas_speed;
    setup.direction = physics.is_reversed ? -1 : 1;
    setup.yarkovsky_count = forces.yarkovsky ? static_cast<u32>(forces.yarkovsky->size()) : 0;
    setup.has_velocity_forces = static_cast<u32>(forces.has_relativity || forces.radiation != 0 ||
                                                 forces.drag != 0 || setup.yarkovsky_count != 0);
    setup.keeps_bound_bodies = static_cast<u32>(orbits.keeps_bound_bodies);
    setup.contact = contact_of(physics.collisions);
    return setup;
}

std::vector<OrbitEvent> run_kepler_method(StepStages& stages, OrbitStages& orbits, const Physics& physics,
                                          u32 count, u64 steps) {
    const bool pulls = physics.has_mutual_kicks();
    if (!pulls && !physics.has_contacts())
        return orbit(stages, orbits, physics, count, steps);  // no body depends on another

    const auto kick = [&](Kick length) {
        if (!pulls) return;
        stages.solve_gravity(0);
        stages.kick(length);
    };
    std::vector<OrbitEvent> events;
    for (u64 step = 0; step < steps; ++step) {
        if (step == 0) kick(Kick::half_step);
        for (OrbitEvent event : orbit(stages, orbits, physics, count, 1)) {
            event.step = step;
            events.push_back(event);
        }
        kick(step + 1 < steps ? Kick::full_step : Kick::half_step);
    }
    return events;
}

}  // namespace triptych::asteroids
