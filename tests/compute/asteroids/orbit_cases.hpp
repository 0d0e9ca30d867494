// Planetary systems for the tests of the Kepler method. The centre has gm = 1, and G is 1.
#pragma once

#include <numbers>

#include "compute/asteroids/model/orbit.hpp"
#include "tests/compute/asteroids/cases.hpp"

namespace triptych::asteroids {

inline Body body_on(const Orbit& orbit, double time, double radius = 0, double mass = massless) {
    Body body{{}, radius, {}, mass};
    put_on_orbit(body, orbit, 1, time);
    return body;
}

/// `body`, moved by that much.
inline Body offset_by(Body body, const Triple& position, const Triple& velocity) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        body.position[axis] += position[axis];
        body.velocity[axis] += velocity[axis];
    }
    return body;
}

/// A point with no mass, at that offset from a planet.
inline Body beside(Body planet, const Triple& position, const Triple& velocity) {
    planet.radius = 0;
    planet.mass = massless;
    return offset_by(planet, position, velocity);
}

inline Case orbit_case(std::vector<Body> bodies, const std::vector<Body>& planets, double dt,
                       Collisions collisions = Collisions::off) {
    const u32 first_planet = planets.empty() ? NOBODY : static_cast<u32>(bodies.size());
    bodies.insert(bodies.end(), planets.begin(), planets.end());
    return {
        bodies,
        {.dt = dt,
         .collisions = collisions,
         .attractors = {{{}, 1}},
         .gravity = {1, 0, first_planet, true},
         .orbits = Orbits{.first_planet = first_planet, .named_planets = static_cast<u32>(planets.size())}}};
}

/// A random system with comets, flybys and a moon, and any mix of the other forces.
inline Case random_system(u64 seed, u32 count) {
    test::Dice dice(seed);
    const auto any_orbit = [&](double pericentre, double eccentricity) {
        return Orbit{pericentre, eccentricity, dice.between(0, 0.5), dice.between(0, 6), dice.between(0, 6)};
    };
    std::vector<Body> planets{body_on(any_orbit(1, 0.05), 1, 0, 1e-4),
                              body_on(any_orbit(3, 0.2), 2, 0, dice.one_of({1e-3, 0.02}))};
    if (dice.chance(0.4)) {
        planets.push_back(beside(planets[0], {0.01, 0, 0}, {0, 0.08, 0.06}));
        planets.back().mass = 1e-6;
    }
    std::vector<Body> bodies;
    for (u32 id = 0; id < count; ++id) {
        const double eccentricity = dice.one_of({0.0, 0.3, 0.98, 1.4});
        const double miss = dice.between(0.002, 0.02);
        bodies.push_back(
            id % 3 == 0
                ? beside(planets[id % 2], {miss, 0.05, 0}, {0, -dice.between(0.3, 0.8) - id % 2, 0.02})
                : body_on(any_orbit(eccentricity > 0.9 ? 0.02 : dice.between(0.5, 2), eccentricity),
                          -dice.between(0, 1)));
    }
    Case made = orbit_case(bodies, planets, dice.one_of({0.03, 0.5, 3.0}));
    Orbits& orbits = *made.physics.orbits;
    made.physics.gravity.recoils = dice.chance(0.7);
    orbits.forces = {dice.chance(0.3), 3000, dice.one_of({0.0, 0.0, 0.05}), dice.one_of({0.0, 0.9}),
                     dice.one_of({0.0, 0.0, 0.2})};
    if (dice.chance(0.3)) orbits.forces.yarkovsky = std::make_shared<std::vector<float>>(count / 2, 1e-4F);
    if (dice.chance(0.3)) orbits.attractor_shapes = {{1e-6, {0.6, 0, 0.8}}};
    if (dice.chance(0.3)) orbits.planet_shapes = {{1e-8, {0, 0.6, 0.8}}};
    if (dice.chance(0.3)) made.physics.attractors.push_back({{6, 0, 4}, 0.05});
    if (dice.chance(0.3)) {
        for (Body& body : made.bodies) body = offset_by(body, {10, -20, 5}, {});
        for (Attractor& attractor : made.physics.attractors)
            attractor = {{attractor.position[0] + 10, attractor.position[1] - 20, attractor.position[2] + 5},
                         attractor.gm};
    }
    return made;
}

inline double distance_between(const double* a, const double* b) {
    return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

}  // namespace triptych::asteroids
