#include "app/panels/asteroids/pass_view.hpp"

#include <algorithm>
#include <glm/common.hpp>

namespace triptych::asteroids {
namespace {

/// A pass takes this many frames, from the beginning of the watching to the least distance.
constexpr double frames_to_pass = 400;

/// The size of what there is to see.
double scale_of(const Encounter& encounter, const Snapshot& snapshot) {
    return std::max(encounter.distance, 2 * snapshot.planet(encounter.planet).radius);
}

}  // namespace

double lead_time(const Encounter& encounter, const Snapshot& snapshot) {
    const double time = 1.6 * scale_of(encounter, snapshot) / std::max(encounter.speed, min_magnitude);
    // In a slow, distant pass, the two would otherwise begin far round their orbits.
    const auto orbit = osculating_orbit(NOBODY, snapshot.planet(encounter.planet), snapshot);
    return orbit ? std::min(time, orbit->period() / 8) : time;
}

PassFlight::PassFlight(const Encounter& encounter, const Snapshot& snapshot, const OrbitCamera& camera)
    : from_(camera), to_{{}, 4.2 * scale_of(encounter, snapshot), camera.yaw, camera.pitch} {
    const Body& planet = snapshot.planet(encounter.planet);
    from_.target -= glm::make_vec3(planet.position);
    if (snapshot.selected && snapshot.selected_id == encounter.body) {
        const Body& body = snapshot.selected->body;
        const glm::dvec3 offset = glm::make_vec3(body.position) - glm::make_vec3(planet.position);
        const glm::dvec3 along = glm::make_vec3(body.velocity) - glm::make_vec3(planet.velocity);
        // The camera looks across the path, mostly onto its plane, and from the side that the sun lights.
        const glm::dvec3 sunward = snapshot.view_frame.hub - glm::make_vec3(planet.position);
        const auto unit = [](const glm::dvec3& vector) {
            return vector / std::max(glm::length(vector), min_magnitude);
        };
        const glm::dvec3 normal = unit(glm::cross(offset, along));
        const glm::dvec3 lit = unit(sunward) - 0.6 * unit(along) * glm::dot(unit(sunward), unit(along));
        const glm::dvec3 back =
            unit(lit + (glm::dot(normal, lit + glm::dvec3(0, 0, 0.4)) < 0 ? -normal : normal));
        to_.yaw += std::remainder(glm::degrees(std::atan2(back.y, back.x)) - camera.yaw, 360);
        to_.pitch = std::clamp(glm::degrees(std::asin(back.z)), -70.0, 70.0);
    }
    first_edits_ = {{"dt", yaml::number(lead_time(encounter, snapshot) / frames_to_pass)},
                    {"steps_per_frame", yaml::number(1)},
                    {"view.center", yaml::scalar(snapshot.title_of(encounter.planet))},
                    {"view.turn_with", nullptr},
                    {"view.follow", nullptr},
                    {"view.camera", nullptr},
                    {"view.body_scale", nullptr},
                    {"view.trail_time", nullptr}};
    std::ranges::move(camera_at(0), std::back_inserter(first_edits_));
}

std::vector<Edit> PassFlight::camera_at(double fraction) const {
    const double eased = glm::smoothstep(0.0, 1.0, fraction);
    const double distance = from_.distance * std::pow(to_.distance / from_.distance, eased);
    // The planet glides to the middle of the picture at a steady pace, however fast the camera closes in.
    const double aside = (1 - eased) * std::min(1.0, distance / from_.distance);
    return {{"view.target", node_of(aside * from_.target)},
            {"view.distance", yaml::number(distance)},
            {"view.yaw", yaml::number(std::remainder(std::lerp(from_.yaw, to_.yaw, eased), 360))},
            {"view.pitch", yaml::number(std::lerp(from_.pitch, to_.pitch, eased))}};
}

}  // namespace triptych::asteroids
