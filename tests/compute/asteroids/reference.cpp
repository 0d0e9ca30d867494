#include "tests/compute/asteroids/reference.hpp"

#include <algorithm>
#include <glm/glm.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "compute/asteroids/engine/collision/rounds.h"
#include "compute/asteroids/engine/dynamics/integrator.h"
#include "compute/asteroids/engine/setup.hpp"

namespace triptych::asteroids::reference {
namespace {

struct History {
    double since = 0;
    u32 last_partner = NOBODY;
};

class Rounds {
public:
    Rounds(std::vector<Body>& bodies, const Setup& setup, Totals& totals)
        : bodies_(bodies), setup_(setup), totals_(totals) {}

    void run() {
        for (u32 round = 0; round <= setup_.max_rounds; ++round) {
            const std::vector<Contact> contacts = most_urgent_contacts();
            if (std::ranges::all_of(contacts,
                                    [](const Contact& contact) { return contact.partner == NOBODY; }))
                return;
            const std::vector<Body> before = bodies_;
            for (u32 a = 0; a < bodies_.size(); ++a) {
                const u32 b = contacts[a].partner;
                const bool is_mutual = b < FIRST_WALL && contacts[b].partner == a;
                if (round == setup_.max_rounds && b < FIRST_WALL) {
                    hold_back(&bodies_[a], before[b].velocity, before[b].radius,
                              std::max({contacts[a].priority, past_[a].since, past_[b].since}), &setup_);
                }
                if (b == NOBODY || (is_mutual && b < a)) continue;
                if (round == setup_.max_rounds) {
                    totals_.leftover += static_cast<u64>(is_harmful(contacts[a].priority, bodies_[a].radius));
                } else if (b >= FIRST_WALL) {
                    past_[a] = {std::max(contacts[a].priority, past_[a].since), b};
                    bounce_off_wall(&bodies_[a], b, past_[a].since, &setup_);
                } else if (is_mutual) {
                    meet(a, b);
                    meet_light_impactors(a, b, contacts, before);
                }
            }
        }
    }

private:
    [[nodiscard]] double priority_of(u32 a, u32 b) const {
        const bool just_met = past_[a].last_partner == b && past_[b].last_partner == a;
        return contact_priority(&bodies_[a], &bodies_[b], std::max(past_[a].since, past_[b].since), just_met,
                                &setup_);
    }

    std::vector<Contact> most_urgent_contacts() {
        std::vector<Contact> contacts;
        for (u32 a = 0; a < bodies_.size(); ++a) {
            Contact best = wall_contact(&bodies_[a], past_[a].since, setup_.dt, &setup_);
            double obstacle = best.priority;
            for (u32 b = 0; b < bodies_.size(); ++b) {
                const double priority = a != b ? priority_of(a, b) : NEVER;
                if (priority < best.priority) best = {priority, b, 0};
                if (!is_much_lighter(bodies_[b].mass, bodies_[a].mass))
                    obstacle = std::min(obstacle, priority);
            }
            clear_until_[a] = fraction_of_step(obstacle, &setup_);
            contacts.push_back(best);
        }
        return contacts;
    }

    void meet(u32 a, u32 b) {
        if (std::pair(bodies_[a].mass, b) < std::pair(bodies_[b].mass, a)) std::swap(a, b);
        const double priority = priority_of(a, b);
        if (priority == NEVER) return;
        const double time = std::max({priority, past_[a].since, past_[b].since});
        setup_.merges != 0 ? merge(&bodies_[a], &bodies_[b], time, &setup_)
                           : bounce(&bodies_[a], &bodies_[b], time, priority < 0, &setup_);
        past_[a] = {time, b};
        past_[b] = {time, a};
        ++totals_.collisions;
    }

    void meet_light_impactors(u32 a, u32 b, const std::vector<Contact>& contacts,
                              const std::vector<Body>& before) {
        std::vector<std::tuple<u32, double, u32>> impactors;
        for (u32 impactor = 0; impactor < bodies_.size(); ++impactor) {
            const u32 target = contacts[impactor].partner;
            if ((target == a || target == b) && is_much_lighter(before[impactor].mass, before[target].mass))
                impactors.emplace_back(target, contacts[impactor].priority, impactor);
        }
        std::ranges::sort(impactors);
        impactors.resize(std::min<std::size_t>(impactors.size(), MAX_LIGHT_IMPACTORS));
        const Body& searched = before[before[b].mass > before[a].mass ? b : a];
        for (const auto& [target, priority, impactor] : impactors) {
            const double time =
                std::max({priority_of(target, impactor), past_[target].since, past_[impactor].since});
            if (time == past_[target].since ||
                is_clear_until(&searched, &bodies_[target], clear_until_[target], time, &setup_))
                meet(target, impactor);
        }
    }

    std::vector<Body>& bodies_;
    const Setup& setup_;
    Totals& totals_;
    std::vector<History> past_ = std::vector<History>(bodies_.size());
    std::vector<float> clear_until_ = std::vector<float>(bodies_.size());
};

void half_kick_all_by_sources(std::vector<Body>& bodies, const Physics& physics, const Setup& setup) {
    const auto acceleration_of = [&](const Body& body) {
        Acceleration acceleration{};
        for (const Body& source : std::span(bodies).subspan(setup.first_source))
            add_source_gravity(&acceleration, &body, &source, &setup);
        return acceleration;
    };
    if (!has_sources(&setup)) return;
    const Acceleration recoil =
        setup.recoils != 0 ? acceleration_of(centre_of_frame(physics.attractors.data())) : Acceleration{};
    for (Body& body : bodies) {
        Acceleration acceleration = acceleration_of(body);
        for (int axis = 0; axis < 3; ++axis) acceleration.vector[axis] -= recoil.vector[axis];
        kick_by_sources(&body, &acceleration, false, &setup);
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
    const Setup setup = make_setup({{}, {1, 1, 1}, {1, 1, 1}, {}, 1}, physics, bodies.size(), bodies.size());
    half_kick_all_by_sources(bodies, physics, setup);
    for (Body& body : bodies) half_kick_by_attractors(&body, &setup, physics.attractors.data());
    if (physics.collisions == Collisions::bounce || physics.collisions == Collisions::merge)
        Rounds(bodies, setup, totals).run();
    for (std::size_t a = 0; a < bodies.size() && physics.collisions == Collisions::detect; ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            const double time = contact_priority(&bodies[a], &bodies[b], 0, false, &setup);
            totals.collisions += static_cast<u64>(time > 0 && time != NEVER);
        }
    }
    for (Body& body : bodies) end_step(&body, &setup, physics.attractors.data());
    half_kick_all_by_sources(bodies, physics, setup);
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

std::vector<Pair> overlapping_pairs(const std::vector<Body>& bodies, const Physics& physics) {
    std::vector<Pair> pairs;
    for (u32 a = 0; a < bodies.size(); ++a) {
        for (u32 b = a + 1; b < bodies.size(); ++b) {
            if (glm::length(nearest_gap(bodies[a], bodies[b], physics)) < bodies[a].radius + bodies[b].radius)
                pairs.push_back({a, b});
        }
    }
    return pairs;
}

}  // namespace triptych::asteroids::reference
