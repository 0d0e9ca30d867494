// Bodies with their physics and grid, for the engines' tests.
#pragma once

#include <cstring>

#include "compute/asteroids/engine/engine.hpp"
#include "compute/asteroids/engine/generator.hpp"
#include "tests/support/dice.hpp"

namespace triptych::asteroids {

struct Case {
    std::vector<Body> bodies;
    Physics physics{};
    GridRequest grid{};

    [[nodiscard]] std::unique_ptr<Engine> start(Device& device, EngineOptions options = {}) const {
        if (!options.units) options.units = units_for(bodies, physics);
        std::unique_ptr<Engine> engine = make_engine(device, bodies, options);
        engine->configure(physics, plan_grid(bodies, physics, grid));
        return engine;
    }
};

/// A random case. Its bodies may overlap, be giants, points or bullets, and lie far from the origin, in a
/// grid that may not suit them.
inline Case awkward_case(u64 seed) {
    test::Dice dice(seed);
    const double offset = dice.one_of({0.0, -15.0, 1e8});
    const Triple size{dice.between(14, 40), dice.between(14, 40), dice.one_of({14.0, 30.0})};
    Case made{{},
              {dice.one_of({0.05, 0.5, 2.0}),
               dice.one_of({Collisions::bounce, Collisions::bounce, Collisions::bounce, Collisions::merge,
                            Collisions::detect, Collisions::off}),
               dice.one_of({1.0, 0.5, 0.0})}};
    if (dice.chance(0.7))
        made.physics.box = Box{{offset, offset, offset},
                               {offset + size[0], offset + size[1], offset + size[2]},
                               on_all_axes(dice.one_of({Boundary::walls, Boundary::periodic}))};
    if (made.physics.box && dice.chance(0.3))
        made.physics.box->boundaries[dice.below(3)] =
            dice.one_of({Boundary::walls, Boundary::periodic, Boundary::open});
    if (dice.chance(0.15)) made.physics.gravity.uniform = {0, 0.1, -1};
    if (dice.chance(0.3))
        made.physics.attractors = {{{offset + 5, offset + 5, offset - 9}, 30, dice.one_of({0.0, 11.0})}};
    for (u32 count = dice.one_of({1U, 2U, 40U, 150U, 150U}); count != 0; --count) {
        Body body{{},
                  dice.chance(0.03) ? dice.one_of({0.0, 6.0}) : dice.between(0.2, 1.2),
                  {},
                  dice.one_of({1.0, 3.0, 500.0})};
        const double speed = dice.chance(0.05) ? dice.one_of({0.0, 60.0}) : 1;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            body.position[axis] = offset + dice.between(0, size[axis]);
            body.velocity[axis] = dice.between(-speed, speed);
        }
        made.bodies.push_back(body);
    }
    if (dice.chance(0.2)) {
        const auto count = static_cast<u32>(made.bodies.size());
        made.physics.gravity = {0.01,
                                dice.one_of({0.0, 0.5}),
                                dice.one_of({0U, count - 1}),
                                dice.chance(0.5),
                                made.physics.gravity.uniform,
                                GravityMethod::direct};
    }
    if (dice.chance(0.4)) made.grid.cell_size = dice.one_of({0.3, 3.0, 100.0});
    if (dice.chance(0.4)) made.grid.cells = {1 + dice.below(12), 1 + dice.below(5), 1 + dice.below(30)};
    if (dice.chance(0.4)) made.grid.centre = Triple{offset + 7, -1000, 0.1};
    return made;
}

inline Case gas_case(std::size_t count, double side, Physics physics, bool is_periodic) {
    physics.box =
        Box{{}, {side, side, side}, on_all_axes(is_periodic ? Boundary::periodic : Boundary::walls)};
    return {generate_bodies({.count = count, .max_radius = 2}, physics, {}), physics};
}

inline bool have_same_bits(const std::vector<Body>& a, const std::vector<Body>& b) {
    return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(Body)) == 0;
}

}  // namespace triptych::asteroids
