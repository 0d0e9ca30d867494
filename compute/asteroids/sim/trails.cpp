#include "compute/asteroids/sim/trails.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <glm/vector_relational.hpp>

#include "compute/asteroids/model/body.h"
#include "compute/asteroids/sim/excerpt.hpp"

namespace triptych::asteroids {
namespace {

constexpr std::size_t steps_of_trail = 96;
constexpr std::size_t points_per_step = 4;
/// No trail is longer than this many orbits of the quickest planet or traced body, which bounds its cost.
constexpr double most_orbits = 16;
/// Nor is it longer than this many radians of the orbits of the field's inner bodies.
constexpr double most_radians = 1e5;
constexpr double frames_of_trail = 240;
constexpr u32 most_trails = 24;
/// Under mutual gravity the whole field must be stepped, so a larger one has no trails.
constexpr u32 most_mutual_bodies = 128;

std::vector<u32> traced_ids(const Scene& scene, const Snapshot& snapshot, u32 count) {
    const auto choice = scene.choice<Trails>("view.trails");
    std::vector<u32> ids;
    if (choice == Trails::off || (scene.flag("gravity.mutual") && count > most_mutual_bodies)) return ids;
    // Lasting contacts leave no mark from which a body was free, and the middle of the field has no known
    // past.
    const ViewFrame& frame = snapshot.view_frame;
    if (snapshot.has_soft_contacts || frame.centre == id_of_field || frame.turns_with == id_of_field)
        return ids;
    const BodyNames& names = *snapshot.body_names;
    if (choice == Trails::all) {
        const Selection sample =
            names.first_planet > 0 ? even_sample(names.first_planet, most_trails) : Selection{};
        for (u32 i = 0; i < sample.count; ++i) ids.push_back(i * sample.stride);
        for (u32 i = 0; i < names.planets.size(); ++i) ids.push_back(names.first_planet + i);
    }
    if (snapshot.selected && std::ranges::find(ids, snapshot.selected_id) == ids.end())
        ids.push_back(snapshot.selected_id);
    return ids;
}

/// Hermite's cubic between two states of a body that are `dt` apart.
Body body_between(const Body& from, const Body& to, double dt, double t) {
    Body body = from;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double chord = to.position[axis] - from.position[axis];
        const double bend =
            (1 - t) * (dt * from.velocity[axis] - chord) - t * (dt * to.velocity[axis] - chord);
        body.position[axis] += t * (chord + (1 - t) * bend);
    }
    return body;
}

glm::vec4 colour_of_trail(u32 id, const Snapshot& snapshot) {
    if (snapshot.selected && id == snapshot.selected_id) return {1, 0.92, 0.75, 1};
    const auto globe = std::ranges::find(snapshot.draw_list.globes, id, &Globe::id);
    return globe != snapshot.draw_list.globes.end() ? glm::vec4(globe->colour, 0.9)
                                                    : glm::vec4(0.6, 0.78, 1, 0.55);
}

/// The states of an excerpt's bodies at even times.
struct Retrace {
    const Excerpt& excerpt;
    double dt;
    std::vector<std::vector<Reading>> states;

    /// The state of the body with that id in the field, at one of a trail's points.
    [[nodiscard]] Body body_at(u32 id, std::size_t point) const {
        const u32 index = excerpt.index_of(id);
        const std::size_t step = point / points_per_step;
        const Body& next = states[step + 1][index].body;
        if (is_gone(&next)) return next;
        return body_between(states[step][index].body, next, dt,
                            static_cast<double>(point % points_per_step) / points_per_step);
    }
};

}  // namespace

std::vector<Trail> trace_trails(const Scene& scene, Stepper& stepper, const Snapshot& snapshot, Device& cpu,
                                const FreeTime& free_time) {
    const std::vector<u32> ids = traced_ids(scene, snapshot, stepper.engine().count());
    if (ids.empty()) return {};
    const Excerpt excerpt(scene, stepper, ids);
    const auto period_of = [&](u32 id) {
        const auto orbit = osculating_orbit(id, excerpt.readings()[excerpt.index_of(id)].body, snapshot);
        return orbit ? orbit->period() : HUGE_VAL;
    };
    double span = scene.find("view.trail_time")
                      ? scene.real("view.trail_time")
                      : frames_of_trail * fabs(scene.real("dt")) * scene.real("steps_per_frame");
    for (const u32 id : ids) span = std::min(span, most_orbits * period_of(id));
    for (u32 i = 0; i < snapshot.planets.size(); ++i)
        span = std::min(span, most_orbits * period_of(snapshot.body_names->first_planet + i));
    if (const double radian = stepper.state().facts.orbit_time; radian > 0)
        span = std::min(span, most_radians * radian);
    span = std::clamp(span, steps_of_trail * min_magnitude, max_magnitude);

    Retrace retrace{excerpt, -std::copysign(span / steps_of_trail, scene.real("dt")), {excerpt.readings()}};
    Stepper copy = excerpt.start(cpu, std::to_array<Edit>({{"dt", yaml::number(retrace.dt)},
                                                           {"collisions", yaml::scalar("off")},
                                                           {"approaches", nullptr}}));
    for (std::size_t step = 0; step < steps_of_trail; ++step) {
        copy.advance(1);
        retrace.states.push_back(copy.engine().read({0, static_cast<u32>(excerpt.ids().size()), 1}));
    }
    const ViewFrame& now = snapshot.view_frame;
    std::vector<ViewFrame> frames(steps_of_trail * points_per_step, now);
    for (std::size_t point = 0; point < frames.size(); ++point)
        frames[point].move([&](u32 id) { return retrace.body_at(id, point); });

    std::vector<Trail> trails;
    const std::optional<Box>& box = stepper.physics().box;
    for (const u32 id : ids) {
        if (id == now.centre) continue;
        // A trail that came round again would lie on itself, unless the view moves.
        const bool closes = !now.turns_with && !now.centre;
        const double length = std::min({span, free_time(id, excerpt.readings()[excerpt.index_of(id)]),
                                        closes ? period_of(id) : HUGE_VAL});
        Trail trail{{}, colour_of_trail(id, snapshot)};
        for (std::size_t point = 0; point < frames.size(); ++point) {
            const Body body = retrace.body_at(id, point);
            if (is_gone(&body) || static_cast<double>(point) * fabs(retrace.dt) / points_per_step > length)
                break;
            if (box && (box->wraps(0) || box->wraps(1) ||
                        box->wraps(2))) {  // it ends where the body has come through a face
                const std::size_t step = point / points_per_step;
                const auto at = [&](std::size_t i) {
                    return glm::make_vec3(retrace.states[i][excerpt.index_of(id)].body.position);
                };
                if (glm::any(glm::greaterThan(glm::abs(at(step + 1) - at(step)),
                                              0.5 * snapshot.draw_list.box->size)))
                    break;
            }
            trail.points.push_back(now.to_world(frames[point].to_view(glm::make_vec3(body.position))));
        }
        if (trail.points.size() > 1) trails.push_back(std::move(trail));
    }
    return trails;
}

}  // namespace triptych::asteroids
