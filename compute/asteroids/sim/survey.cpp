#include "compute/asteroids/sim/survey.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>
#include <numeric>

#include "compute/asteroids/model/body.h"

namespace triptych::asteroids {
namespace {

constexpr double frames_of_dust = 240;
constexpr double frames_of_glow = 20;
constexpr std::size_t most_dust_sources = 640;

/// The mean of the middle half of the values, which it reorders.
double interquartile_mean(std::vector<double>& values) {
    const auto quarter = static_cast<std::ptrdiff_t>(values.size() / 4);
    const auto low = values.begin() + quarter;
    const auto high = values.end() - quarter;
    std::nth_element(values.begin(), low, values.end());
    std::nth_element(low, high - 1, values.end());
    return std::accumulate(low, high, 0.0) / static_cast<double>(high - low);
}

}  // namespace

Survey::Survey(const std::vector<Reading>& readings, u32 stride) {
    middle_.mass = massless;
    for (u32 id = 0; const Reading& reading : readings) {
        const Body& body = reading.body;
        if (!is_gone(&body) &&
            std::isfinite(dot_3(body.position, body.position) + dot_3(body.velocity, body.velocity))) {
            members_.push_back({id, reading});
            middle_.mass += stride * body.mass;
        }
        id += stride;
    }
    if (members_.empty()) return;
    std::vector<double> values(members_.size());
    const auto collect = [&](const auto& value_of) -> std::vector<double>& {
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = value_of(members_[i].reading.body);
        return values;
    };
    for (std::size_t axis = 0; axis < 3; ++axis) {
        middle_.position[axis] =
            interquartile_mean(collect([&](const Body& body) { return body.position[axis]; }));
        middle_.velocity[axis] =
            interquartile_mean(collect([&](const Body& body) { return body.velocity[axis]; }));
    }
    collect([&](const Body& body) {
        return glm::distance(glm::make_vec3(body.position), glm::make_vec3(middle_.position)) + body.radius;
    });
    const auto edge = values.begin() + static_cast<std::ptrdiff_t>(values.size() * 9 / 10);
    std::ranges::nth_element(values, edge);
    middle_.radius = *edge;
}

double Survey::mean_spin() const {
    double sum = 0;
    for (const Member& member : members_) sum += glm::length(glm::make_vec3(member.reading.rotor.spin));
    return sum / std::max(static_cast<double>(members_.size()), 1.0);
}

double Survey::mean_stress() const {
    double sum = 0;
    double loaded = 0;
    for (const Member& member : members_) {
        sum += member.reading.rotor.load * member.reading.body.radius;
        loaded += member.reading.rotor.load > 0 ? 1 : 0;
    }
    return sum / std::max(loaded, 1.0);
}

glm::dvec3 Survey::bulk_spin() const {
    glm::dmat3 inertia(1e-3);  // a row of bodies has none about its axis
    glm::dvec3 momentum{};
    for (const Member& member : members_) {
        const Body& body = member.reading.body;
        const glm::dvec3 arm =
            (glm::make_vec3(body.position) - glm::make_vec3(middle_.position)) / middle_.radius;
        if (!(glm::dot(arm, arm) <= 1)) continue;
        inertia += glm::dmat3(glm::dot(arm, arm)) - glm::outerProduct(arm, arm);
        momentum += glm::cross(arm, glm::make_vec3(body.velocity) - glm::make_vec3(middle_.velocity)) /
                    middle_.radius;
    }
    return glm::inverse(inertia) * momentum;
}

std::vector<DustSource> Survey::dust(const Physics& physics, u64 step, double frame_steps,
                                     double typical_radius) const {
    if (members_.empty()) return {};
    const glm::dvec3 middle = glm::make_vec3(middle_.position);
    const glm::dvec3 spin = bulk_spin();
    // On the ground, speeds count from the ground, and elsewhere from the bulk.
    const auto own_velocity = [&](const Body& body) {
        const glm::dvec3 velocity = glm::make_vec3(body.velocity);
        if (physics.gravity.uniform != Triple()) return velocity;
        const glm::dvec3 arm = glm::make_vec3(body.position) - middle;
        const double held = std::min(1.0, 1.3 * middle_.radius / glm::length(arm));
        return velocity - glm::make_vec3(middle_.velocity) - held * held * glm::cross(spin, arm);
    };
    // Orbits give all bodies speeds of their own, so there only the much faster ones count.
    double usual_speed = 0;
    if (!physics.attractors.empty()) {
        std::vector<double> speeds;
        speeds.reserve(members_.size());
        for (const Member& member : members_)
            speeds.push_back(glm::length(own_velocity(member.reading.body)));
        usual_speed = interquartile_mean(speeds);
    }
    const double gm = physics.gravity.first_source == 0 ? physics.gravity.constant * middle_.mass : 0;
    const double direction = physics.is_reversed ? -1 : 1;
    std::vector<DustSource> sources;
    for (const auto& [id, reading] : members_) {
        const Body& body = reading.body;
        const double steps = static_cast<u32>(step) - reading.columns.mark.step;
        const double frames = steps / frame_steps;
        if (reading.columns.mark.hits == 0 || frames >= frames_of_dust || body.radius == 0) continue;
        const glm::dvec3 position = glm::make_vec3(body.position);
        const double time = direction * steps * physics.dt;
        glm::dvec3 launch = own_velocity(body);
        if (reading.rotor.load == 0) {
            // Gravity has slowed a body in flight. One that has long been near the ground has not flown.
            const glm::dvec3 inwards = middle - position;
            const double distance = std::max(glm::length(inwards), middle_.radius);
            const double flight = glm::smoothstep(1.1, 1.4, distance / middle_.radius);
            launch -= flight * gm / std::pow(distance, 3) * time * inwards;
        }
        const double radii_per_frame =
            (glm::length(launch) - 3 * usual_speed) * physics.dt * frame_steps / typical_radius;
        const double age = frames / frames_of_dust;
        const double strength = glm::smoothstep(0.012, 0.09, radii_per_frame) * (1 - age * age);
        if (!(strength >= 0.03)) continue;
        sources.push_back(
            {position, launch * time, std::min(body.radius, 2 * typical_radius), frames, strength,
             glm::smoothstep(0.12, 0.5, radii_per_frame) * std::exp(-frames / frames_of_glow), id});
    }
    if (sources.size() > most_dust_sources) {
        std::ranges::sort(sources, {},
                          [](const DustSource& source) { return std::pair(-source.strength, source.id); });
        sources.resize(most_dust_sources);
        std::ranges::sort(sources, {}, &DustSource::id);  // blending depends on the order
    }
    return sources;
}

}  // namespace triptych::asteroids
