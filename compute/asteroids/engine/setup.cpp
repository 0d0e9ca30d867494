#include "compute/asteroids/engine/setup.hpp"

#include <algorithm>
#include <tuple>

#include "compute/asteroids/engine/dynamics/boundary.h"
#include "compute/asteroids/engine/dynamics/spin.h"

namespace triptych::asteroids {
namespace {

/// The `sine_deficit` and the `versine_time` of a Setup. Their series keep all digits at small angles.
std::pair<double, double> terms_of_oscillation(double frequency, double dt) {
    const double squared = frequency * dt * frequency * dt;
    double sine = 0;
    double cosine = 0;
    for (int order = 30; order > 0; order -= 2) {
        sine = squared / (order * (order + 1)) * (1 - sine);
        cosine = squared / ((order + 1) * (order + 2)) * (1 - cosine);
    }
    return {sine, 0.5 * dt * (1 - cosine)};
}

}  // namespace

Setup make_setup(const GridPlan& grid, const Physics& physics, std::size_t count, std::size_t capacity,
                 bool has_spin) {
    Setup setup{};
    setup.horizon = physics.dt;
    setup.gravity = physics.gravity.constant;
    setup.softening_squared = physics.gravity.softening * physics.gravity.softening;
    setup.length_unit = setup.speed_unit = 1;
    setup.restitution = physics.restitution;
    setup.bridges_speed = physics.bridges.critical_speed;
    setup.bridges_exponent = physics.bridges.exponent;
    setup.omega = physics.omega();
    setup.vertical_omega = physics.vertical_omega();
    setup = with_step(setup, physics.dt);
    setup.inverse_unit = 1 / std::ranges::min(grid.cell_size);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double period = grid.cell_size[axis] * grid.cells[axis];
        setup.box_min[axis] = physics.box ? physics.box->min[axis] : 0;
        setup.box_max[axis] = physics.box ? physics.box->max[axis] : 0;
        setup.box_size[axis] = setup.box_max[axis] - setup.box_min[axis];
        setup.origin[axis] = grid.origin[axis];
        setup.cell_size[axis] = grid.cell_size[axis];
        setup.inverse_period[axis] = 1 / period;
        setup.units_per_tick[axis] = static_cast<float>(period * setup.inverse_unit * 0x1p-32);
        setup.ticks_per_unit[axis] = 1 / setup.units_per_tick[axis];
        setup.cells[axis] = grid.cells[axis];
    }
    setup.levels = static_cast<u32>(grid.levels.size());
    setup.buckets = grid.buckets;
    setup.stride = (static_cast<u32>(capacity) + 47) / 32 * 32;  // vector loads may run 16 past the end
    setup.segment_capacity = std::max(setup.stride, std::min(16 * setup.stride, 1U << 18));
    setup.boundary = boundary_of(physics.box);
    setup.attractors = physics.orbits ? 0 : static_cast<u32>(physics.attractors.size());
    setup.merges = static_cast<u32>(physics.collisions == Collisions::merge);
    setup.is_absorbed = static_cast<u32>(physics.collisions == Collisions::merge ||
                                         physics.collisions == Collisions::fragment);
    const bool is_solid = physics.has_contacts() && physics.collisions != Collisions::detect &&
                          std::ranges::any_of(physics.attractors, [](const Attractor& attractor) {
                              return attractor.radius > 0;
                          });
    setup.solids = is_solid ? setup.attractors : 0;
    std::ranges::copy(physics.gravity.uniform, setup.uniform);
    setup.has_uniform = static_cast<u32>(physics.gravity.uniform != Triple());
    const bool bounces =
        physics.collisions == Collisions::bounce || physics.collisions == Collisions::fragment;
    setup.has_pulls = static_cast<u32>(bounces && (physics.orbits || physics.has_mutual_kicks()));
    setup.spin_kind = physics.soft ? SPIN_BY_CONTACTS : (has_spin ? SPIN_STEADY : SPIN_NONE);
    setup.loop_check_iterations = 3;
    setup.recoils = static_cast<u32>(physics.gravity.recoils && !physics.attractors.empty());
    return with_count(setup, physics.gravity, count);
}

Setup with_count(Setup setup, const Gravity& gravity, std::size_t count) {
    setup.bodies = static_cast<u32>(count);
    setup.first_source = std::min(gravity.first_source, setup.bodies);
    return setup;
}

Setup with_step(Setup setup, double dt) {
    setup.dt = dt;
    if (!is_sheared(&setup)) return setup;
    std::tie(setup.sine_deficit, setup.versine_time) = terms_of_oscillation(setup.omega, dt);
    std::tie(setup.vertical_sine_deficit, setup.vertical_versine_time) =
        terms_of_oscillation(setup.vertical_omega, dt);
    return setup;
}

Setup with_attractors(Setup setup, const Physics& physics) {
    setup.attractors = static_cast<u32>(physics.attractors.size());
    return setup;
}

void slide_images(Setup& setup, double time) {
    if (is_sheared(&setup))
        setup.shear_shift = std::remainder(shear_shift_at(time, &setup), setup.box_size[1]);
}

Body over_shear(Body body, const Physics& physics) {
    if (physics.omega() != 0) body.velocity[1] += 1.5 * physics.omega() * body.position[0];
    return body;
}

Setup frozen(Setup setup) {
    setup = with_step(setup, 0);
    setup.horizon = 0;
    setup.attractors = setup.has_uniform = 0;
    return setup;
}

Setup for_listing(Setup setup, double span, const Triple& frame_velocity) {
    setup = frozen(setup);
    setup.horizon = span;
    setup.margin = LIST_MARGIN;
    std::ranges::copy(frame_velocity, setup.frame_velocity);
    return setup;
}

u32 boundary_of(const std::optional<Box>& box) {
    u32 bits = 0;
    for (std::size_t axis = 0; box && axis < 3; ++axis)
        bits |= (box->has_walls(axis) ? WALLS_ON(axis) : 0) | (box->wraps(axis) ? PERIODIC_ON(axis) : 0);
    return bits;
}

}  // namespace triptych::asteroids
