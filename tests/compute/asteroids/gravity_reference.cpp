#include "tests/compute/asteroids/gravity_reference.hpp"

#include <glm/gtc/type_ptr.hpp>
#include <numbers>

namespace triptych::asteroids::reference {
namespace {

using std::numbers::pi;

/// The potentials of a unit mass and its images at `r`, without the 1 / r of the mass itself.
double along_line(const glm::dvec3& r, double period) {
    constexpr int laps = 300;
    double sum = 0;
    for (int lap = -laps; lap <= laps; ++lap)
        sum += lap == 0 ? 0 : 1 / glm::length(r + glm::dvec3(lap * period, 0, 0));
    for (const double end : {(laps + 0.5) * period + r.x, (laps + 0.5) * period - r.x})
        sum -= std::log((end + std::hypot(end, r.y, r.z)) / period) / period;
    return sum;
}

double over_lattice(const glm::dvec3& r, const glm::dmat3& periods, bool wraps_z) {
    constexpr int laps = 6;
    const double volume = glm::determinant(periods);  // an area, if z does not wrap
    const double alpha = sqrt(pi) / (wraps_z ? std::cbrt(volume) : sqrt(volume));
    const glm::dmat3 waves = 2 * pi * glm::transpose(glm::inverse(periods));
    const double height = alpha * r.z;
    double sum = wraps_z ? -pi / (alpha * alpha * volume)
                         : -2 * sqrt(pi) / (alpha * volume) *
                               (std::exp(-height * height) + sqrt(pi) * height * std::erf(height));
    sum -= r == glm::dvec3() ? 2 * alpha / sqrt(pi) : std::erf(alpha * glm::length(r)) / glm::length(r);
    constexpr int side = 2 * laps + 1;
    for (int i = 0; i < side * side * side; ++i) {
        const glm::ivec3 lap(i % side - laps, i / side % side - laps, i / (side * side) - laps);
        if (lap == glm::ivec3() || (lap.z != 0 && !wraps_z)) continue;
        const double distance = glm::length(r + periods * glm::dvec3(lap));
        const glm::dvec3 wave = waves * glm::dvec3(lap);
        const double k = glm::length(wave);
        const double damping = k / (2 * alpha);
        const double weight = wraps_z ? 4 * std::exp(-damping * damping) / k
                                      : std::exp(k * r.z) * std::erfc(damping + height) +
                                            std::exp(-k * r.z) * std::erfc(damping - height);
        sum +=
            std::erfc(alpha * distance) / distance + pi / (volume * k) * weight * std::cos(glm::dot(wave, r));
    }
    return sum;
}

}  // namespace

glm::dvec4 sum_in_open_space(const Body& body, std::span<const Body> sources, const Gravity& gravity) {
    glm::dvec4 sum{};
    for (const Body& source : sources) {
        const glm::dvec3 gap = glm::make_vec3(source.position) - glm::make_vec3(body.position);
        if (gap == glm::dvec3()) continue;
        const double distance = sqrt(glm::dot(gap, gap) + gravity.softening * gravity.softening);
        const double ball = std::max(distance, body.radius + source.radius);
        sum += gravity.constant * source.mass / (ball * ball * ball) *
               glm::dvec4(gap, 0.5 * distance * distance - 1.5 * ball * ball);
    }
    return sum;
}

glm::dvec4 sum_over_lattice(const Body& body, std::span<const Body> sources, const Box& box,
                            double shear_shift) {
    const glm::dvec3 size = glm::make_vec3(box.max.data()) - glm::make_vec3(box.min.data());
    const glm::dmat3 periods{{size.x, shear_shift, 0}, {0, size.y, 0}, {0, 0, box.wraps(2) ? size.z : 1}};
    const auto images_at = [&](const glm::dvec3& r) {
        return box.wraps(1) ? over_lattice(r, periods, box.wraps(2)) : along_line(r, size.x);
    };
    glm::dvec4 sum = sum_in_open_space(body, sources, {});
    for (const Body& source : sources) {
        const glm::dvec3 r = glm::make_vec3(body.position) - glm::make_vec3(source.position);
        sum.w -= source.mass * images_at(r);
        const glm::dmat3 nudges(1e-5 * size.x);
        for (int axis = 0; axis < 3; ++axis)
            sum[axis] += source.mass * (images_at(r + nudges[axis]) - images_at(r - nudges[axis])) /
                         (2 * nudges[0][0]);
    }
    return sum;
}

}  // namespace triptych::asteroids::reference
