#include "tests/compute/asteroids/reference.hpp"

#include <glm/glm.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "compute/asteroids/grid_plan.hpp"
#include "compute/asteroids/motion.h"

namespace triptych::asteroids::reference {
namespace {

struct History {
    double since = 0;
    u32 last_partner = NOBODY;
};

std::vector<Choice> earliest_contacts(const std::vector<Body>& bodies, const std::vector<History>& past,
                                      const Setup& setup) {
    std::vector<Choice> choices;
    for (u32 a = 0; a < bodies.size(); ++a) {
        Choice best = wall_contact(&bodies[a], past[a].since, &setup);
        for (u32 b = 0; b < bodies.size(); ++b) {
            const bool just_met = past[a].last_partner == b && past[b].last_partner == a;
            const double time = contact_time(&bodies[a], &bodies[b], std::max(past[a].since, past[b].since),
                                             just_met, &setup);
            if (a != b && time < best.time) best = {time, b, 0};
        }
        choices.push_back(best);
    }
    return choices;
}

void bounce_in_rounds(std::vector<Body>& bodies, const Setup& setup, Totals& totals) {
    std::vector<History> past(bodies.size());
    for (u32 round = 0; round <= setup.max_rounds; ++round) {
        const std::vector<Choice> choices = earliest_contacts(bodies, past, setup);
        if (std::ranges::all_of(choices, [](const Choice& choice) { return choice.partner == NOBODY; }))
            return;
        for (u32 a = 0; a < bodies.size(); ++a) {
            const double time = choices[a].time;
            const u32 b = choices[a].partner;
            const bool is_mutual = b < FIRST_WALL && choices[b].partner == a;
            if (b == NOBODY || (is_mutual && b < a)) continue;
            if (round == setup.max_rounds) {
                ++totals.leftover;
            } else if (b >= FIRST_WALL) {
                const auto axis = static_cast<int>(b - FIRST_WALL);
                change_velocity(&bodies[a], axis, -2 * bodies[a].velocity[axis], time);
                past[a] = {time, b};
            } else if (is_mutual) {
                bounce(&bodies[a], &bodies[b], time, &setup);
                past[a] = {time, b};
                past[b] = {time, a};
                ++totals.collisions;
            }
        }
    }
}

glm::dvec3 nearest_gap(const Body& from, const Body& to, const Physics& physics) {
    const glm::dvec3 gap = glm::make_vec3(to.position) - glm::make_vec3(from.position);
    if (!physics.box || !physics.box->is_periodic) return gap;
    const glm::dvec3 size = glm::make_vec3(physics.box->max.data()) - glm::make_vec3(physics.box->min.data());
    return gap - size * glm::round(gap / size);
}

struct Event {
    double wait = 0;
    Body* first = nullptr;
    Body* second = nullptr;  ///< null for a wall
    std::size_t axis = 0;
};

Event next_event(std::vector<Body>& bodies, const Physics& physics, double horizon) {
    Event next{horizon};
    for (Body& a : bodies) {
        for (std::size_t axis = 0; axis < 3 && physics.box && !physics.box->is_periodic; ++axis) {
            const double wall =
                a.velocity[axis] > 0 ? physics.box->max[axis] - a.radius : physics.box->min[axis] + a.radius;
            const double wait = (wall - a.position[axis]) / a.velocity[axis];
            if (a.velocity[axis] != 0 && wait < next.wait) next = {wait, &a, nullptr, axis};
        }
        for (Body& b : std::span(bodies.data(), &a)) {
            const glm::dvec3 r = nearest_gap(a, b, physics);
            const glm::dvec3 v = glm::make_vec3(b.velocity) - glm::make_vec3(a.velocity);
            const double root =
                std::pow(dot(r, v), 2) - dot(v, v) * (dot(r, r) - std::pow(a.radius + b.radius, 2));
            if (dot(r, v) >= 0 || root <= 0) continue;
            const double wait = (-dot(r, v) - std::sqrt(root)) / dot(v, v);
            if (wait < next.wait) next = {wait, &a, &b};
        }
    }
    return next;
}

}  // namespace

void step_in_rounds(std::vector<Body>& bodies, const Physics& physics, Totals& totals) {
    const Setup setup = make_setup({{}, {1, 1, 1}, {1, 1, 1}, {}, 1}, physics, bodies.size());
    for (Body& body : bodies) kick(&body, &setup, physics.attractors.data());
    if (physics.collisions == Collisions::bounce) bounce_in_rounds(bodies, setup, totals);
    for (std::size_t a = 0; a < bodies.size() && physics.collisions == Collisions::detect; ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            const double time = contact_time(&bodies[a], &bodies[b], 0, false, &setup);
            totals.collisions += static_cast<u64>(time > 0 && time != NEVER);
        }
    }
    for (Body& body : bodies) end_step(&body, &setup, physics.attractors.data());
}

u64 follow_events(std::vector<Body>& bodies, const Physics& physics, double duration) {
    u64 collisions = 0;
    while (duration > 0) {
        // Short looks ahead, within which the nearest periodic image stays the one that matters.
        const Event event = next_event(bodies, physics, std::min(duration, 0.25));
        duration -= event.wait;
        for (Body& body : bodies) {
            for (std::size_t axis = 0; axis < 3; ++axis)
                body.position[axis] += body.velocity[axis] * event.wait;
        }
        if (event.first == nullptr) continue;
        Body& a = *event.first;
        if (event.second == nullptr) {
            a.velocity[event.axis] *= -1;
            continue;
        }
        Body& b = *event.second;
        const glm::dvec3 normal = glm::normalize(nearest_gap(a, b, physics));
        const double closing = dot(normal, glm::make_vec3(a.velocity) - glm::make_vec3(b.velocity));
        const glm::dvec3 impulse = (1 + physics.restitution) * closing / (1 / a.mass + 1 / b.mass) * normal;
        for (int axis = 0; axis < 3; ++axis) {
            a.velocity[axis] -= impulse[axis] / a.mass;
            b.velocity[axis] += impulse[axis] / b.mass;
        }
        ++collisions;
    }
    return collisions;
}

std::vector<std::pair<u32, u32>> overlapping_pairs(const std::vector<Body>& bodies, const Physics& physics) {
    std::vector<std::pair<u32, u32>> pairs;
    for (u32 a = 0; a < bodies.size(); ++a) {
        for (u32 b = a + 1; b < bodies.size(); ++b) {
            if (glm::length(nearest_gap(bodies[a], bodies[b], physics)) < bodies[a].radius + bodies[b].radius)
                pairs.emplace_back(a, b);
        }
    }
    return pairs;
}

}  // namespace triptych::asteroids::reference
