#include "compute/asteroids/model/ring_measurement.hpp"

#include <algorithm>
#include <numbers>

#include "compute/asteroids/model/body.h"

namespace triptych::asteroids {
namespace {

/// The gravitational stress is summed around this many bodies, or in a huge patch around fewer.
constexpr std::size_t most_probes = 256, fewest_probes = 32;
constexpr std::size_t most_probed_pairs = std::size_t{1} << 27;

/// The sum of -m x y / r^3 over the bodies around a probe. It takes a circle, since that has no preferred
/// direction, and so the nearest images only. The outer half fades out, since for a wave the sum would
/// swing with the place of a sharp edge.
double shear_of_pulls_on(const Body& probe, const RingState& state, const Physics& physics) {
    const double width = physics.box->max[0] - physics.box->min[0];
    const double length = physics.box->max[1] - physics.box->min[1];
    const double reach = 0.5 * std::min(width, length);
    const double softening = physics.gravity.softening * physics.gravity.softening;
    const auto side = [](double gap, double size) { return (gap > 0.5 * size) - (gap < -0.5 * size); };
    double sum = 0;
    for (const Body& body : state.bodies) {
        double x = body.position[0] - probe.position[0];
        const int laps = side(x, width);
        x -= laps * width;
        double y = body.position[1] - probe.position[1] - laps * state.shear_shift;
        y -= side(y, length) * length;
        const double depth = (reach * reach - x * x - y * y) / (0.75 * reach * reach);
        if (depth <= 0) continue;
        const double weight = depth < 1 ? depth * depth * (3 - 2 * depth) : 1;
        const double z = body.position[2] - probe.position[2];
        const double radii = body.radius + probe.radius;
        const double squared = std::max({x * x + y * y + z * z + softening, radii * radii, 1e-200});
        sum -= weight * body.mass * x * y / (squared * sqrt(squared));
    }
    return sum;
}

/// The xy part of the gravitational stress, over the mass. A large patch is sampled evenly by mass, with
/// other bodies at each step.
double gravitational_stress(const RingState& state, const Physics& physics, double mass) {
    double sum = 0;
    if (state.bodies.size() <= 4 * most_probes) {
        for (const Body& body : state.bodies)
            sum += body.mass / mass * shear_of_pulls_on(body, state, physics);
        return 0.5 * physics.gravity.constant * sum;
    }
    const auto probes =
        static_cast<double>(std::clamp(most_probed_pairs / state.bodies.size(), fewest_probes, most_probes));
    double passed = static_cast<double>(state.step * 0x9E3779B97F4A7C15 >> 11) * 0x1p-53;
    for (const Body& body : state.bodies) {
        passed += body.mass / mass * probes;
        if (passed < 1) continue;
        sum += floor(passed) / probes * shear_of_pulls_on(body, state, physics);
        passed -= floor(passed);
    }
    return 0.5 * physics.gravity.constant * sum;
}

}  // namespace

RingMeasurement measure_ring(const RingState& state, const Physics& physics) {
    const Box& box = *physics.box;
    const double area = (box.max[0] - box.min[0]) * (box.max[1] - box.min[1]);
    RingMeasurement ring{state.step, state.time, state.time * box.omega / (2 * std::numbers::pi)};
    // The three velocities over the shear, and z.
    const auto values_of = [&](const Body& body) {
        return std::array{body.velocity[0], body.velocity[1] + 1.5 * box.omega * body.position[0],
                          body.velocity[2], body.position[2]};
    };
    double mass = 0;
    std::array<double, 4> means{};
    for (const Body& body : state.bodies) {
        mass += body.mass;
        ring.optical_depth += std::numbers::pi * body.radius * body.radius / area;
        ring.filling_factor +=
            std::numbers::pi *
            std::max(body.radius * body.radius - body.position[2] * body.position[2], 0.0) / area;
        for (std::size_t i = 0; const double value : values_of(body)) means[i++] += body.mass * value;
    }
    if (mass == 0) return ring;
    std::array<double, 4> variances{};
    double covariance = 0;
    for (const Body& body : state.bodies) {
        std::array values = values_of(body);
        for (std::size_t i = 0; i < values.size(); ++i) {
            values[i] -= means[i] / mass;
            variances[i] += body.mass / mass * values[i] * values[i];
        }
        covariance += body.mass / mass * values[0] * values[1];
    }
    std::array<double, STRESS_WORDS> stress{};
    for (std::size_t i = 0; i < state.stresses.size() && state.elapsed > 0; ++i)
        stress[i % STRESS_WORDS] += state.stresses[i] / mass / state.elapsed;

    ring.dispersion = {sqrt(variances[0]), sqrt(variances[1]), sqrt(variances[2])};
    ring.thickness = sqrt(variances[3]);
    ring.surface_density = mass < min_magnitude ? 0 : mass / area;
    ring.local_pressure = ring.surface_density * (variances[0] + variances[1] + variances[2]) / 3;
    ring.collisional_pressure = ring.surface_density * (stress[0] + stress[1] + stress[2]) / 3;
    const double shear = physics.is_reversed ? -1.5 * box.omega : 1.5 * box.omega;
    ring.local_viscosity = covariance / shear;
    ring.collisional_viscosity = stress[3] / shear;
    if (physics.gravity.first_source != 0 || physics.gravity.constant * ring.surface_density == 0)
        return ring;
    ring.toomre_q = ring.dispersion[0] * box.omega / (3.36 * physics.gravity.constant * ring.surface_density);
    ring.gravitational_viscosity = gravitational_stress(state, physics, mass) / shear;
    return ring;
}

}  // namespace triptych::asteroids
