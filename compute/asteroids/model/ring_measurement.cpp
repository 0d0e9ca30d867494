#include "compute/asteroids/model/ring_measurement.hpp"

#include <algorithm>
#include <numbers>

#include "compute/asteroids/model/body.h"

namespace triptych::asteroids {
namespace {

/// The gravitational stress is summed around this many bodies, or in a huge patch around fewer.
constexpr std::size_t most_probes = 256;
constexpr std::size_t most_probed_pairs = std::size_t{1} << 27;
constexpr std::size_t probes_in_batch = 32;

/// A body around which the stress is summed, and the part of the patch's mass that it stands for.
struct Probe {
    const Body* body;
    double share;
};

/// All bodies of a small patch. A large one is sampled evenly by mass, with other bodies at each step.
std::vector<Probe> probes_of(const RingState& state, double mass) {
    std::vector<Probe> probes;
    const auto wanted = static_cast<double>(
        std::clamp(most_probed_pairs / state.bodies.size(), probes_in_batch, most_probes));
    double passed = static_cast<double>(state.step * 0x9E3779B97F4A7C15 >> 11) * 0x1p-53;
    for (const Body& body : state.bodies) {
        passed += body.mass / mass * wanted;
        const double share =
            state.bodies.size() <= 4 * most_probes ? body.mass / mass : floor(passed) / wanted;
        if (share > 0) probes.push_back({&body, share});
        passed -= floor(passed);
    }
    return probes;
}

/// The sum of -m x y / r^3 over the bodies around up to a batch of probes, times their shares. It takes a
/// circle, since that has no preferred direction, and so the nearest images only. The outer half fades out,
/// since for a wave the sum would swing with the place of a sharp edge.
double shear_of_pulls_on(std::span<const Probe> probes, const RingState& state, const Physics& physics,
                         double mass) {
    const Box& box = *physics.box;
    const double reach = 0.5 * std::min(box.max[0] - box.min[0], box.max[1] - box.min[1]);
    const auto scaled = [&](double length) {
        return static_cast<float>(std::clamp(length / reach, -1e6, 1e6));
    };
    const auto place_of = [&](const Body& body) {
        return std::array{scaled(body.position[0] - box.min[0]), scaled(body.position[1] - box.min[1]),
                          scaled(body.position[2]), scaled(body.radius)};
    };
    const float width = scaled(box.max[0] - box.min[0]);
    const float length = scaled(box.max[1] - box.min[1]);
    const float shift = scaled(state.shear_shift);
    const float softening = scaled(physics.gravity.softening) * scaled(physics.gravity.softening) + 1e-20F;
    std::array<std::array<float, probes_in_batch>, 4> places{};
    for (std::size_t lane = 0; lane < probes.size(); ++lane) {
        for (std::size_t i = 0; const float value : place_of(*probes[lane].body)) places[i++][lane] = value;
    }

    // These two have no branch and no call, so that the compiler makes vectors of the lanes.
    const auto rounded = [](float value) { return value + 0x1.8p23F - 0x1.8p23F; };
    const auto positive = [](float value) { return 0.5F * (value + std::abs(value)); };
    std::array<double, probes_in_batch> sums{};
    for (const Body& body : state.bodies) {
        const std::array place = place_of(body);
        const auto share = static_cast<float>(body.mass / mass);
        for (std::size_t lane = 0; lane < probes_in_batch; ++lane) {
            const float laps = rounded((place[0] - places[0][lane]) * (1 / width));
            const float x = place[0] - places[0][lane] - laps * width;
            const float along = place[1] - places[1][lane] - laps * shift;
            const float y = along - rounded(along * (1 / length)) * length;
            const float z = place[2] - places[2][lane];
            const float radii = place[3] + places[3][lane];
            const float depth = positive(1 - positive((x * x + y * y - 0.25F) * (4.0F / 3)));
            const float apart = x * x + y * y + z * z + softening;
            const float squared = apart + positive(radii * radii - apart);
            sums[lane] -= depth * depth * (3 - 2 * depth) * share * x * y / (squared * std::sqrt(squared));
        }
    }
    double sum = 0;
    for (std::size_t lane = 0; lane < probes.size(); ++lane) sum += probes[lane].share * sums[lane];
    return sum * mass / reach;
}

/// The xy part of the gravitational stress, over the mass.
double gravitational_stress(const RingState& state, const Physics& physics, double mass) {
    const std::vector<Probe> probes = probes_of(state, mass);
    double sum = 0;
    for (std::size_t first = 0; first < probes.size(); first += probes_in_batch)
        sum += shear_of_pulls_on(
            std::span(probes).subspan(first, std::min(probes_in_batch, probes.size() - first)), state,
            physics, mass);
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
