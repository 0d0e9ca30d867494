#include "tests/compute/asteroids/orbit_reference.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace triptych::asteroids::reference {
namespace {

using Vector = glm::dvec3;

struct Phase {
    Vector position{}, velocity{};
};

/// The bodies, and last the first attractor.
using System = std::vector<Phase>;

/// The acceleration at `r` from a mass with gm = 1, from the radial and polar derivatives of its potential.
Vector pull_of(Vector r, const std::vector<Oblateness>& shapes, std::size_t index) {
    const double distance = glm::length(r);
    const Vector out = r / distance;
    if (index >= shapes.size()) return -out / (distance * distance);
    const Vector pole = glm::make_vec3(shapes[index].pole.data());
    const double sine = glm::dot(out, pole);
    const double bulge = shapes[index].j2_radius_squared / (distance * distance);
    return (-out + 1.5 * bulge * (3 * sine * sine - 1) * out - 3 * bulge * sine * (pole - sine * out)) /
           (distance * distance);
}

Vector other_forces(Vector r, Vector v, std::size_t id, const Physics& physics) {
    const Forces& forces = physics.orbits->forces;
    const double gm = physics.attractors[0].gm;
    const double c = forces.light_speed;
    const double distance = glm::length(r);
    const Vector out = r / distance;
    const double gravity = gm / (distance * distance);
    Vector sum{};
    if (forces.has_relativity)
        sum += gravity / (c * c) * ((4 * gm / distance - glm::dot(v, v)) * out + 4 * glm::dot(out, v) * v);
    if (id >= physics.orbits->first_planet) return sum;
    sum += forces.radiation * gravity * ((1 - glm::dot(out, v) / c) * out - v / c);
    sum -= forces.drag * (v - forces.gas_speed * std::sqrt(gm / distance) * glm::cross(Vector(0, 0, 1), out));
    if (forces.yarkovsky && id < forces.yarkovsky->size())
        sum += double{(*forces.yarkovsky)[id]} / (distance * distance) *
               glm::normalize(glm::cross(glm::cross(r, v), r));
    return sum;
}

System rates_of(const System& system, const std::vector<Body>& bodies, const Physics& physics) {
    const Orbits& orbits = *physics.orbits;
    const Phase& centre = system.back();
    System rates(system.size());
    rates.back().position = centre.velocity;
    for (std::size_t id = 0; id < bodies.size(); ++id) {
        const Vector r = system[id].position - centre.position;
        const bool pulls = id >= physics.gravity.first_source;
        const double own_gm = physics.gravity.constant * bodies[id].mass;
        Vector& acceleration = rates[id].velocity;
        rates[id].position = system[id].velocity;
        acceleration += physics.attractors[0].gm * pull_of(r, orbits.attractor_shapes, 0) +
                        other_forces(r, system[id].velocity - centre.velocity, id, physics);
        if (pulls && physics.gravity.recoils)
            rates.back().velocity -= own_gm * pull_of(r, orbits.attractor_shapes, 0);
        for (std::size_t index = 1; index < physics.attractors.size(); ++index) {
            const Vector offset = glm::make_vec3(physics.attractors[index].position) -
                                  glm::make_vec3(physics.attractors[0].position);
            acceleration +=
                physics.attractors[index].gm * pull_of(r - offset, orbits.attractor_shapes, index);
        }
        for (std::size_t other = 0; other < bodies.size() && pulls; ++other) {
            if (other == id) continue;
            const Vector apart = system[other].position - system[id].position;
            const Vector pull = pull_of(apart, orbits.planet_shapes, id - orbits.first_planet);
            rates[other].velocity += own_gm * pull;
            if (other >= physics.gravity.first_source)
                acceleration -=
                    physics.gravity.constant * bodies[other].mass * (pull - pull_of(apart, {}, 0));
        }
    }
    return rates;
}

System moved(System system, const System& rates, double time) {
    for (std::size_t i = 0; i < system.size(); ++i) {
        system[i].position += time * rates[i].position;
        system[i].velocity += time * rates[i].velocity;
    }
    return system;
}

System runge_kutta(const System& system, double time, const std::vector<Body>& bodies,
                   const Physics& physics) {
    const System k1 = rates_of(system, bodies, physics);
    const System k2 = rates_of(moved(system, k1, time / 2), bodies, physics);
    const System k3 = rates_of(moved(system, k2, time / 2), bodies, physics);
    const System k4 = rates_of(moved(system, k3, time), bodies, physics);
    return moved(moved(moved(moved(system, k1, time / 6), k2, time / 3), k3, time / 3), k4, time / 6);
}

}  // namespace

void integrate_orbits(std::vector<Body>& bodies, const Physics& physics, double duration) {
    const Vector origin = glm::make_vec3(physics.attractors[0].position);
    System system;
    for (const Body& body : bodies)
        system.push_back({glm::make_vec3(body.position) - origin, glm::make_vec3(body.velocity)});
    system.emplace_back();
    for (double left = duration, step = 1e-6 * duration; left != 0;) {
        if (std::abs(step) > std::abs(left)) step = left;
        const System coarse = runge_kutta(system, step, bodies, physics);
        const System fine =
            runge_kutta(runge_kutta(system, step / 2, bodies, physics), step / 2, bodies, physics);
        double error = 0;
        for (std::size_t i = 0; i < bodies.size(); ++i)
            error = std::max(
                error, glm::distance(coarse[i].velocity, fine[i].velocity) / glm::length(fine[i].velocity));
        if (error < 1e-11) {
            system = fine;
            left -= step;
        }
        step *= error < 3e-12 ? 1.2 : 0.7;
    }
    for (std::size_t id = 0; id < bodies.size(); ++id) {
        for (int axis = 0; axis < 3; ++axis) {
            bodies[id].position[axis] = (system[id].position - system.back().position + origin)[axis];
            bodies[id].velocity[axis] = (system[id].velocity - system.back().velocity)[axis];
        }
    }
}

}  // namespace triptych::asteroids::reference
