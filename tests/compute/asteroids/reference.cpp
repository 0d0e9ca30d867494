#include "tests/compute/asteroids/reference.hpp"

#include <algorithm>
#include <glm/glm.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <numeric>

#include "compute/asteroids/engine/collision/rounds.h"
#include "compute/asteroids/engine/dynamics/integrator.h"
#include "compute/asteroids/engine/gravity/ewald_table.hpp"
#include "compute/asteroids/engine/setup.hpp"

namespace triptych::asteroids::reference {
namespace {

/// The rounds, with every body choosing in each of them among all others. The engines' own `collide` then
/// acts on the pairs.
class Rounds {
public:
    Rounds(std::vector<Body>& bodies, const Physics& physics, const Setup& setup, std::vector<double>& pulls)
        : bodies_(bodies), setup_(setup) {
        std::iota(ids_.begin(), ids_.end(), 0);
        buffers_ = {&setup,
                    nullptr,
                    nullptr,
                    bodies.data(),
                    ids_.data(),
                    nullptr,
                    no_bounds_.data(),
                    histories_.data(),
                    nullptr,
                    nullptr,
                    nullptr,
                    counters_.data(),
                    &counters_[COLLISION_COUNT],
                    {marks_.data()},
                    physics.attractors.data(),
                    pulls.data(),
                    rotors_.data(),
                    nullptr,
                    stresses_.data()};
    }

    /// Returns the number of collisions.
    u64 run() {
        for (u32 round = 0;; ++round) {
            const std::vector<Contact> contacts = most_urgent_contacts();
            if (std::ranges::all_of(contacts,
                                    [](const Contact& contact) { return contact.partner == NOBODY; }))
                return counters_[COLLISION_COUNT];
            const std::vector<Body> before = bodies_;
            for (u32 a = 0; a < bodies_.size(); ++a) {
                const u32 b = contacts[a].partner;
                if (b != NOBODY && b >= FIRST_WALL)
                    meet_obstacle(&buffers_, a, b, std::max(contacts[a].priority, histories_[a].since),
                                  round);
                if (b >= FIRST_WALL || contacts[b].partner != a || b < a) continue;
                collide(&buffers_, a, b, round, false, nullptr);
                meet_light_impactors(a, b, round, contacts, before);
            }
        }
    }

private:
    std::vector<Contact> most_urgent_contacts() {
        std::vector<Contact> contacts;
        for (u32 a = 0; a < bodies_.size(); ++a) {
            Contact best{NEVER, NOBODY, 0};
            if (!is_gone(&bodies_[a]) && bounces_of(&buffers_, a) < JAMMED_AFTER_BOUNCES)
                best =
                    wall_contact(&bodies_[a], histories_[a].since, setup_.dt, &setup_, buffers_.attractors);
            double obstacle = best.priority;
            for (u32 b = 0; b < bodies_.size(); ++b) {
                if (a == b || have_bounced(&buffers_, a, b, JAMMED_AFTER_BOUNCES)) continue;
                const double priority =
                    contact_priority(&bodies_[a], &bodies_[b], on_paths_since(&buffers_, a, b),
                                     have_just_met(&buffers_, a, b), &setup_);
                if (priority < best.priority) best = {priority, b, 0};
                if (!is_much_lighter(bodies_[b].mass, bodies_[a].mass))
                    obstacle = std::min(obstacle, priority);
            }
            histories_[a].clear_until = fraction_of_step(obstacle, &setup_);
            contacts.push_back(best);
        }
        return contacts;
    }

    void meet_light_impactors(u32 a, u32 b, u32 round, const std::vector<Contact>& contacts,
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
        for (const auto& [target, priority, impactor] : impactors)
            collide(&buffers_, target, impactor, round, true, &searched);
    }

    std::vector<Body>& bodies_;
    const Setup& setup_;
    std::vector<u32> ids_ = std::vector<u32>(bodies_.size());
    std::vector<u32> counters_ = std::vector<u32>(COUNTER_WORDS);
    std::vector<float> no_bounds_ = std::vector<float>(bodies_.size());
    std::vector<StepHistory> histories_ = std::vector<StepHistory>(bodies_.size());
    std::vector<Mark> marks_ = std::vector<Mark>(bodies_.size());
    std::vector<Rotor> rotors_ = std::vector<Rotor>(bodies_.size());
    std::vector<double> stresses_ = std::vector<double>(STRESS_WORDS * bodies_.size());
    StepBuffers buffers_{};
};

/// Returns the accelerations, three numbers for each body.
std::vector<double> half_kick_all_by_sources(std::vector<Body>& bodies, const Physics& physics,
                                             const Setup& setup) {
    const EwaldTable table = make_ewald_table(setup);
    const auto acceleration_of = [&](const Body& body) {
        Acceleration acceleration{};
        for (const Body& source : std::span(bodies).subspan(setup.first_source)) {
            if (is_periodic(&setup)) {
                add_periodic_gravity(&acceleration, &body, &source, &setup, &table);
            } else {
                add_source_gravity(&acceleration, &body, &source, &setup);
            }
        }
        return acceleration;
    };
    std::vector<double> pulls;
    const Acceleration recoil =
        setup.recoils != 0 ? acceleration_of(centre_of_frame(physics.attractors.data())) : Acceleration{};
    for (Body& body : bodies) {
        Acceleration acceleration = acceleration_of(body);
        for (int axis = 0; axis < 3; ++axis)
            pulls.push_back(acceleration.vector[axis] -= recoil.vector[axis]);
        if (has_sources(&setup)) kick_by_sources(&body, &acceleration, false, &setup);
    }
    return pulls;
}

glm::dvec3 nearest_gap(const Body& from, const Body& to, const Physics& physics) {
    Triple gap{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        gap[axis] = to.position[axis] - from.position[axis];
        if (physics.box && physics.box->wraps(axis))
            gap[axis] = std::remainder(gap[axis], physics.box->max[axis] - physics.box->min[axis]);
    }
    return glm::make_vec3(gap.data());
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
        for (std::size_t axis = 0; axis < 3 && physics.box; ++axis) {
            if (!physics.box->has_walls(axis)) continue;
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

void step_in_rounds(std::vector<Body>& bodies, const Physics& physics, Totals& totals, double shear_shift) {
    Setup setup = make_setup({{}, {1, 1, 1}, {1, 1, 1}, {}, 1}, physics, bodies.size(), bodies.size());
    setup.shear_shift = shear_shift;
    std::vector<double> pulls = half_kick_all_by_sources(bodies, physics, setup);
    for (Body& body : bodies) begin_step(&body, &setup, physics.attractors.data());
    if (physics.collisions == Collisions::bounce || physics.collisions == Collisions::merge)
        totals.collisions += Rounds(bodies, physics, setup, pulls).run();
    for (std::size_t a = 0; a < bodies.size() && physics.collisions == Collisions::detect; ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            const double time = contact_priority(&bodies[a], &bodies[b], 0, false, &setup);
            totals.collisions += static_cast<u64>(time > 0 && time != NEVER);
        }
    }
    for (Body& body : bodies) end_step(&body, &setup, physics.attractors.data());
    slide_images(setup, physics.dt);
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
