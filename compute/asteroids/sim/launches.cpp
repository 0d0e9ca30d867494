#include "compute/asteroids/sim/launches.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "compute/asteroids/engine/random_numbers.hpp"
#include "compute/asteroids/sim/settings.hpp"

namespace triptych::asteroids {
namespace {

/// The distance between the points that a stream comes from, in their greatest radius.
constexpr double stream_spacing = 2.1;

u32 count_in(const yaml::Node& entry, u32 usual) {
    const yaml::Node* count = entry.find("count");
    return count != nullptr ? static_cast<u32>(count->as_integer("count", 1, max_added_bodies)) : usual;
}

LaunchedBody clones_in(const yaml::Node& entry, u64 step) {
    entry.expect_keys({"step", "clone", "count", "spread"}, "a launch of clones");
    const yaml::Node* spread = entry.find("spread");
    return {step,
            {},
            static_cast<u32>(entry.find("clone")->as_integer("clone", 0, max_bodies + max_added_bodies)),
            count_in(entry, 100),
            spread != nullptr ? spread->as_real("spread", 0, 1) : 1e-6,
            entry.place};
}

/// The points of a triangular lattice with unit spacing that lie within `radius` of one of them.
std::vector<glm::dvec2> lattice_disc(double radius) {
    const auto rows = static_cast<int>(2 * radius);
    std::vector<glm::dvec2> points;
    for (int j = -rows; j <= rows; ++j) {
        for (int i = -rows; i <= rows; ++i) {
            const glm::dvec2 point(i + 0.5 * j, 0.5 * std::numbers::sqrt3 * j);
            if (glm::length(point) <= radius) points.push_back(point);
        }
    }
    return points;
}

void require_within_walls(const Body& body, const Box& box, const SourceLocation& place) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (box.has_walls(axis) && (body.position[axis] - body.radius < box.min[axis] ||
                                    body.position[axis] + body.radius > box.max[axis]))
            throw InputError(
                place, fmt::format("this stream starts a body at {} = {:g}, in or behind a wall of the box",
                                   "xyz"[axis], body.position[axis]));
    }
}

/// Adds the bodies of a stream. They start from the points of a disc across their velocity. Each point has
/// its own phase.
void add_stream(std::vector<LaunchedBody>& launches, const yaml::Node& entry, u64 step,
                const Physics& physics) {
    entry.expect_keys(
        {"step", "position", "velocity", "radius", "mass", "count", "every", "width", "max_radius"},
        "a stream");
    const Body smallest = body_in(entry, "a launch");
    if (smallest.radius == 0) throw InputError(entry.place, "a stream needs a 'radius' above 0");
    const yaml::Node* given_radius = entry.find("max_radius");
    const double max_radius =
        given_radius != nullptr ? given_radius->as_real("max_radius", smallest.radius, 100 * smallest.radius)
                                : smallest.radius;
    const yaml::Node* given_width = entry.find("width");
    const double width = given_width != nullptr ? given_width->as_real("width", 0, 200 * max_radius) : 0;
    const auto every = static_cast<u64>(entry.find("every")->as_integer("every", 1, INT32_MAX));
    const glm::dvec3 velocity = glm::make_vec3(smallest.velocity);
    const double stride = glm::length(velocity) * physics.dt * static_cast<double>(every);
    if (stride < 2 * max_radius)
        throw InputError(
            entry.place,
            fmt::format(
                "the bodies of this stream follow each other at a distance of {:g}, and would overlap; "
                "raise 'every' or 'velocity' until that is {:g}",
                stride, 2 * max_radius));

    const glm::dvec3 along = glm::normalize(velocity);
    const glm::dvec3 across =
        glm::normalize(glm::cross(along, fabs(along.z) < 0.9 ? glm::dvec3(0, 0, 1) : glm::dvec3(1, 0, 0)));
    const glm::dvec3 up = glm::cross(along, across);
    const double spacing = stream_spacing * max_radius;
    const std::vector<glm::dvec2> layer = lattice_disc(std::max(0.5 * width - max_radius, 0.0) / spacing);
    RandomNumbers random(launches.size());
    std::vector<u64> phases(layer.size());
    for (u64& phase : phases) phase = static_cast<u64>(random.uniform() * static_cast<double>(every));
    for (u32 number = 0, count = count_in(entry, 100); number < count; ++number) {
        Body body = smallest;
        body.radius += (max_radius - smallest.radius) * random.uniform();
        if (body.mass != massless) body.mass *= std::pow(body.radius / smallest.radius, 3);
        // Each lies anywhere in its room, or a narrow stream would stack up in a tower.
        glm::dvec2 point = layer[number % layer.size()] * spacing;
        for (int axis = 0; axis < 2; ++axis)
            point[axis] += (random.uniform() - 0.5) * std::numbers::sqrt2 * (0.5 * spacing - body.radius);
        const glm::dvec3 offset = point.x * across + point.y * up;
        for (int axis = 0; axis < 3; ++axis) body.position[axis] += offset[axis];
        if (physics.box) require_within_walls(body, *physics.box, entry.place);
        launches.push_back({.step = step + number / layer.size() * every + phases[number % layer.size()],
                            .body = body,
                            .place = entry.place});
    }
}

}  // namespace

u64 step_of_launch(const yaml::Node& entry) {
    const yaml::Node* step = entry.find("step");
    return step != nullptr ? static_cast<u64>(step->as_integer("step", 0, INT64_MAX)) : 0;
}

std::vector<LaunchedBody> launches_of(const Scene& scene) {
    std::vector<LaunchedBody> launches;
    std::size_t entries = 0;
    std::size_t bodies = 0;
    u64 step = 0;
    for (const yaml::SharedNode& entry : items_of(scene, "launches")) {
        if (++entries > max_launches)
            throw InputError(entry->place, fmt::format("more launches than the limit of {}", max_launches));
        entry->expect_keys({"step", "position", "velocity", "radius", "mass", "clone", "count", "spread",
                            "every", "width", "max_radius"},
                           "a launch");
        step = std::max(step, step_of_launch(*entry));  // none begins before an earlier entry
        if (entry->find("clone") != nullptr) {
            launches.push_back(clones_in(*entry, step));
            bodies += launches.back().count;
        } else if (entry->find("every") != nullptr) {
            add_stream(launches, *entry, step, physics_of(scene));
            bodies += count_in(*entry, 100);
        } else {
            entry->expect_keys({"step", "position", "velocity", "radius", "mass"},
                               "a launch of one body (a stream has 'every')");
            launches.push_back({.step = step, .body = body_in(*entry, "a launch"), .place = entry->place});
            ++bodies;
        }
        if (bodies > max_added_bodies)
            throw InputError(entry->place, fmt::format("the launches add more bodies than the limit of {}",
                                                       max_added_bodies));
    }
    std::multimap<u64, LaunchedBody> by_step;  // it keeps the order of those with one step
    for (const LaunchedBody& launch : launches) by_step.emplace(launch.step, launch);
    std::ranges::transform(by_step, launches.begin(), [](const auto& entry) { return entry.second; });
    return launches;
}

}  // namespace triptych::asteroids
