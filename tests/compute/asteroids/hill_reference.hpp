// Hard spheres in a shearing box, one collision at a time. It shares no arithmetic with the engines.
#pragma once

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <optional>

#include "compute/asteroids/model/model.hpp"

namespace triptych::asteroids::reference {

/// Bodies follow the closed form of Hill's equations, and are never wrapped into the box.
class HillDynamics {
public:
    HillDynamics(std::vector<Body> bodies, const Physics& physics)
        : bodies_(std::move(bodies)), physics_(physics), box_(*physics.box) {}

    /// Looks for overlaps at intervals of `stride`, and finds the first contact among them by bisection.
    void run_until(double end, double stride) {
        while (time_ < end) {
            double span = std::min(stride, end - time_);
            std::optional<std::pair<std::size_t, std::size_t>> first;
            const std::vector<Body> later = all_after(span);
            const double then = time_ + span;
            for (std::size_t a = 0; a < later.size(); ++a) {
                for (std::size_t b = 0; b < a; ++b) {
                    if (!touch(later[a], later[b], then) || !touch_after(a, b, span)) continue;
                    span = time_of_contact(a, b, span);
                    first = {a, b};
                }
            }
            bodies_ = all_after(span);
            time_ += span;
            if (first) collide(bodies_[first->first], bodies_[first->second]);
        }
    }

    /// The position and the velocity of the nearest image of the body `id`, as seen from `other`.
    [[nodiscard]] std::pair<glm::dvec3, glm::dvec3> seen_from(const Body& other, std::size_t id) const {
        return relative(other, bodies_[id], time_);
    }

    u64 collisions = 0;
    double shear_stress = 0;  ///< the sum of the radial separation times the impulse along y

private:
    [[nodiscard]] Body after(Body body, double time) const {
        const double omega = box_.omega;
        const auto [x, y, z] = std::to_array(body.position);
        const auto [vx, vy, vz] = std::to_array(body.velocity);
        const double centre = 4 * x + 2 * vy / omega;
        const double cosine = std::cos(omega * time);
        const double sine = std::sin(omega * time);
        body.position[0] = centre + (x - centre) * cosine + vx / omega * sine;
        body.position[1] =
            y - 1.5 * omega * centre * time - 2 * (x - centre) * sine + 2 * vx / omega * (cosine - 1);
        body.velocity[0] = vx * cosine - omega * (x - centre) * sine;
        body.velocity[1] = vy - 2 * omega * (body.position[0] - x);
        const double upright = box_.vertical_frequency * omega;
        body.position[2] = z * std::cos(upright * time) + vz / upright * std::sin(upright * time);
        body.velocity[2] = vz * std::cos(upright * time) - z * upright * std::sin(upright * time);
        return body;
    }

    [[nodiscard]] std::vector<Body> all_after(double time) const {
        std::vector<Body> later = bodies_;
        for (Body& body : later) body = after(body, time);
        return later;
    }

    [[nodiscard]] std::pair<glm::dvec3, glm::dvec3> relative(const Body& a, const Body& b,
                                                             double time) const {
        glm::dvec3 r = glm::make_vec3(b.position) - glm::make_vec3(a.position);
        glm::dvec3 v = glm::make_vec3(b.velocity) - glm::make_vec3(a.velocity);
        const double across = r.x - std::remainder(r.x, box_.max[0] - box_.min[0]);
        r.x -= across;
        r.y = std::remainder(r.y + 1.5 * box_.omega * across * time, box_.max[1] - box_.min[1]);
        v.y += 1.5 * box_.omega * across;
        return {r, v};
    }

    [[nodiscard]] bool touch(const Body& a, const Body& b, double time) const {
        if (std::abs(a.position[2] - b.position[2]) >= a.radius + b.radius) return false;
        return glm::length(relative(a, b, time).first) < (1 - 1e-12) * (a.radius + b.radius);
    }

    [[nodiscard]] bool touch_after(std::size_t a, std::size_t b, double span) const {
        return touch(after(bodies_[a], span), after(bodies_[b], span), time_ + span);
    }

    [[nodiscard]] double time_of_contact(std::size_t a, std::size_t b, double high) const {
        double low = 0;
        for (int halving = 0; halving < 45; ++halving) {
            const double middle = (low + high) / 2;
            (touch_after(a, b, middle) ? high : low) = middle;
        }
        return low;
    }

    void collide(Body& a, Body& b) {
        const auto [r, v] = relative(a, b, time_);
        const glm::dvec3 normal = glm::normalize(r);
        const double closing = -glm::dot(normal, v);
        const double restitution =
            std::min(physics_.restitution,
                     std::pow(closing / physics_.bridges.critical_speed, -physics_.bridges.exponent));
        const glm::dvec3 impulse = (1 + restitution) * closing / (1 / a.mass + 1 / b.mass) * normal;
        for (int axis = 0; axis < 3; ++axis) {
            a.velocity[axis] -= impulse[axis] / a.mass;
            b.velocity[axis] += impulse[axis] / b.mass;
        }
        ++collisions;
        shear_stress += r.x * impulse.y;
    }

    std::vector<Body> bodies_;
    Physics physics_;
    Box box_;
    double time_ = 0;
};

}  // namespace triptych::asteroids::reference
