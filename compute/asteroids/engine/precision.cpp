#include "compute/asteroids/engine/precision.hpp"

#include <algorithm>

#include "compute/asteroids/model/body.h"
#include "compute/common/error.hpp"

namespace triptych::asteroids {
namespace {

/// LEAST_MASS in single precision, and the token of a body with no mass. All of those together stay below it.
constexpr float least_single_mass = 1e-24F, single_massless = 1e-32F;

double power_of_two_near(double value) {
    return std::ldexp(1.0, std::ilogb(value));
}

float in_units(double value, double unit) {
    return static_cast<float>(std::clamp(value / unit, -1e30, 1e30));
}

/// The inverse of a period that is given in quanta.
QuantumFrequency frequency_of(double period) {
    const long double periods = 1 / static_cast<long double>(period);
    const long double scaled = (periods - std::floor(periods)) * 0x1p64L;
    return {static_cast<u64>(scaled), static_cast<u64>((scaled - std::floor(scaled)) * 0x1p32L)};
}

}  // namespace

Units units_for(std::span<const Body> bodies, const Physics& physics) {
    double farthest = 0;
    double width = 0;
    const auto take_in = [&](const double* position) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            farthest = std::max(farthest, fabs(position[axis]));
            width = std::max(width, fabs(position[axis] - bodies[0].position[axis]));
        }
    };
    double radii = 0;
    double lightest = max_magnitude;
    double heaviest = min_magnitude;
    for (const Body& body : bodies) {
        take_in(body.position);
        width = std::max(width, body.radius);
        radii += body.radius;
        if (has_mass(&body)) lightest = std::min(lightest, body.mass);
        heaviest = std::max(heaviest, body.mass);
    }
    for (const Attractor& attractor : physics.attractors) take_in(attractor.position);
    if (physics.box) {
        take_in(physics.box->min.data());
        take_in(physics.box->max.data());
    }
    if (width == 0) width = 1;
    const double radius = std::max(radii / static_cast<double>(bodies.size()), 1e-9 * width);
    return {power_of_two_near(sqrt(width * radius)), power_of_two_near(physics.dt),
            power_of_two_near(sqrt(lightest * heaviest)),
            power_of_two_near(std::max(width * 0x1p-40, farthest * 0x1p-51))};
}

SinglePrecision::Coordinate SinglePrecision::coordinate(double position) const {
    constexpr auto limit = static_cast<double>(MAX_QUANTA);
    return static_cast<i64>(rint(std::clamp(position / units_.quantum, -limit, limit)));
}

SinglePrecision::Body SinglePrecision::pack(const asteroids::Body& body) const {
    Body packed{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        packed.position[axis] = coordinate(body.position[axis]);
        packed.velocity[axis] = in_units(body.velocity[axis], speed());
    }
    packed.radius = in_units(body.radius, units_.length);
    packed.mass = is_gone(&body)
                      ? 0
                      : (has_mass(&body) ? std::max(in_units(body.mass, units_.mass), least_single_mass)
                                         : single_massless);
    return packed;
}

SinglePrecision::Attractor SinglePrecision::pack(const asteroids::Attractor& attractor) const {
    const double* at = attractor.position;
    return {{coordinate(at[0]), coordinate(at[1]), coordinate(at[2])},
            in_units(attractor.gm, units_.length * speed() * speed()),
            in_units(attractor.radius, units_.length)};
}

SinglePrecision::Anchor SinglePrecision::pack(const asteroids::Anchor& anchor) const {
    const double* at = anchor.position;
    return {{coordinate(at[0]), coordinate(at[1]), coordinate(at[2])}};
}

SinglePrecision::Setup SinglePrecision::pack(const asteroids::Setup& setup) const {
    Setup packed{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        packed.box_min[axis] = coordinate(setup.box_min[axis]);
        packed.box_max[axis] = coordinate(setup.box_max[axis]);
        packed.origin[axis] = coordinate(setup.origin[axis]);
        packed.uniform[axis] = in_units(setup.uniform[axis], speed() / units_.time);
        packed.frame_velocity[axis] = in_units(setup.frame_velocity[axis], speed());
        packed.inverse_period[axis] =
            frequency_of(setup.cell_size[axis] * setup.cells[axis] / units_.quantum);
        packed.box_size[axis] = in_units(setup.box_size[axis], units_.length);
        packed.cell_size[axis] = in_units(setup.cell_size[axis], units_.length);
        packed.units_per_tick[axis] = setup.units_per_tick[axis];
        packed.ticks_per_unit[axis] = setup.ticks_per_unit[axis];
        packed.cells[axis] = setup.cells[axis];
    }
    packed.inverse_unit = in_units(setup.inverse_unit, 1 / units_.length);
    packed.dt = in_units(setup.dt, units_.time);
    packed.horizon = in_units(setup.horizon, units_.time);
    packed.restitution = in_units(setup.restitution, 1);
    packed.bridges_speed = in_units(setup.bridges_speed, speed());
    packed.bridges_exponent = in_units(setup.bridges_exponent, 1);
    packed.omega = in_units(setup.omega, 1 / units_.time);
    packed.shear_shift = in_units(setup.shear_shift, units_.length);
    packed.sine_deficit = in_units(setup.sine_deficit, 1);
    packed.versine_time = in_units(setup.versine_time, units_.time);
    packed.vertical_omega = in_units(setup.vertical_omega, 1 / units_.time);
    packed.vertical_sine_deficit = in_units(setup.vertical_sine_deficit, 1);
    packed.vertical_versine_time = in_units(setup.vertical_versine_time, units_.time);
    packed.gravity = in_units(setup.gravity, units_.length * speed() * speed() / units_.mass);
    packed.softening_squared = in_units(setup.softening_squared, units_.length * units_.length);
    packed.quantum = in_units(units_.quantum, units_.length);
    packed.inverse_quantum = 1 / packed.quantum;
    packed.length_unit = in_units(units_.length, 1);
    packed.speed_unit = in_units(speed(), 1);
    packed.levels = setup.levels;
    packed.buckets = setup.buckets;
    packed.bodies = setup.bodies;
    packed.stride = setup.stride;
    packed.first_source = setup.first_source;
    packed.recoils = setup.recoils;
    packed.boundary = setup.boundary;
    packed.attractors = setup.attractors;
    packed.solids = setup.solids;
    packed.is_absorbed = setup.is_absorbed;
    packed.has_uniform = setup.has_uniform;
    packed.has_pulls = setup.has_pulls;
    packed.margin = in_units(setup.margin, 1);
    packed.merges = setup.merges;
    packed.spin_kind = setup.spin_kind;
    packed.loop_check_iterations = setup.loop_check_iterations;
    packed.step = setup.step;
    packed.event_capacity = setup.event_capacity;
    packed.segment_capacity = setup.segment_capacity;
    return packed;
}

float SinglePrecision::time(double time) const {
    return in_units(time, units_.time);
}

SinglePrecision::Rotor SinglePrecision::pack(const asteroids::Rotor& rotor) const {
    const auto rate = [&](std::size_t axis) { return in_units(rotor.spin[axis], 1 / units_.time); };
    return {{rate(0), rate(1), rate(2)},
            in_units(rotor.stored_energy, energy()),
            {rotor.turn[0], rotor.turn[1], rotor.turn[2]},
            in_units(rotor.load, speed() / units_.time)};
}

asteroids::Rotor SinglePrecision::unpack(const Rotor& rotor) const {
    return {{rotor.spin[0] / units_.time, rotor.spin[1] / units_.time, rotor.spin[2] / units_.time},
            rotor.stored_energy * energy(),
            {rotor.turn[0], rotor.turn[1], rotor.turn[2]},
            in_units(rotor.load, units_.time / speed())};
}

SinglePrecision::SoftSetup SinglePrecision::pack(const asteroids::SoftSetup& setup) const {
    const auto plain = [](double value) { return in_units(value, 1); };
    return {time(setup.start),
            time(setup.span),
            time(setup.substep),
            in_units(setup.frequency, 1 / units_.time),
            plain(setup.rescale),
            plain(setup.damping),
            plain(setup.friction),
            plain(setup.rolling_friction),
            in_units(setup.cohesion, energy() / (units_.length * units_.length * units_.length)),
            in_units(setup.spin_up, 1 / (units_.time * units_.time)),
            plain(setup.rest_overlap),
            plain(setup.impact_overlap),
            plain(setup.parting_rate),
            plain(setup.still_speed),
            {plain(setup.damping_terms[0]), plain(setup.damping_terms[1]), plain(setup.damping_terms[2])},
            setup.substeps,
            setup.capacity};
}

asteroids::Body SinglePrecision::unpack(const Body& packed) const {
    asteroids::Body body{{}, packed.radius * units_.length, {}, packed.mass * units_.mass};
    if (packed.mass != 0 && packed.mass < least_single_mass) body.mass = massless;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (std::abs(packed.position[axis]) >= MAX_QUANTA) {
            throw UnsupportedError(
                "a body has flown beyond the range of single precision, about a million times the field's "
                "width; set 'precision: double', or choose the cpu device");
        }
        body.position[axis] = static_cast<double>(packed.position[axis]) * units_.quantum;
        body.velocity[axis] = packed.velocity[axis] * speed();
    }
    return body;
}

asteroids::Reading SinglePrecision::unpack(const Reading& reading) const {
    return {unpack(reading.body), reading.potential_energy * energy(), reading.columns,
            unpack(reading.rotor)};
}

asteroids::Event SinglePrecision::unpack(const Event& event) const {
    return {event.time * units_.time, event.speed * speed(), event.first, event.second,
            event.closing * speed()};
}

asteroids::Sums SinglePrecision::unpack(const Sums& sums) const {
    return {sums.kinetic_energy * energy(), sums.potential_energy * energy(), sums.bodies};
}

}  // namespace triptych::asteroids
