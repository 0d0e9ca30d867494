#include "app/worlds/asteroids/simulation.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "app/worlds/asteroids/settings.hpp"
#include "app/worlds/asteroids/world.hpp"
#include "compute/asteroids/motion.h"

namespace triptych::asteroids {

FieldSimulation::FieldSimulation(const Scene& scene, Device& device)
    : physics_(physics_of(scene)),
      request_(grid_request_of(scene)),
      start_(population_of(scene, physics_)),
      grid_(plan_grid(start_.bodies, physics_, request_)),
      engine_(engine_on(device, start_.bodies)) {
    set_stage(scene);
}

void FieldSimulation::set_stage(const Scene& scene) {
    const Box bulk = physics_.box ? *physics_.box : bulk_of(start_.bodies, 0.005);
    glm::dvec3 low = glm::make_vec3(bulk.min.data());
    glm::dvec3 high = glm::make_vec3(bulk.max.data());
    if (physics_.box) tableau_.box = {low, high - low};
    for (const Attractor& attractor : physics_.attractors) {
        low = glm::min(low, glm::make_vec3(attractor.position));
        high = glm::max(high, glm::make_vec3(attractor.position));
    }
    double squared_speeds = 0;
    double largest_radius = 0;
    for (const Body& body : start_.bodies) {
        squared_speeds += dot_3(body.velocity, body.velocity);
        largest_radius = std::max(largest_radius, body.radius);
    }
    middle_ = 0.5 * (low + high);
    tableau_.bodies = start_.bodies.size();
    tableau_.typical_speed =
        squared_speeds > 0 ? sqrt(squared_speeds / static_cast<double>(tableau_.bodies)) : 1;
    tableau_.extent = 0.5 * glm::length(high - low) + (physics_.box ? 0 : 2 * largest_radius);
    if (tableau_.extent == 0) tableau_.extent = 1;
    for (std::size_t i = 0; const double radius : attractor_radii(scene)) {
        tableau_.planets.push_back({glm::make_vec3(physics_.attractors[i++].position),
                                    radius > 0 ? radius : 0.03 * tableau_.extent});
    }
}

std::unique_ptr<Engine> FieldSimulation::engine_on(Device& device, const std::vector<Body>& bodies) const {
    std::unique_ptr<Engine> engine = make_engine(device, bodies);
    engine->configure(physics_, grid_);
    return engine;
}

void FieldSimulation::configure(const Scene& scene) {
    Physics physics = physics_of(scene);
    const GridRequest request = grid_request_of(scene);
    const bool replans = physics.dt != physics_.dt || request != request_;
    const auto contact_rules = [](const Physics& of) {
        return std::tuple(of.collisions, of.restitution, of.max_rounds);
    };
    if (!replans && contact_rules(physics) == contact_rules(physics_)) return;
    // From the bodies of step 0, so that a replay shows the same grid and the device sends nothing back.
    if (replans) grid_ = plan_grid(start_.bodies, physics, request);
    if (physics.dt != physics_.dt) {
        earlier_time_ = time();
        steps_at_this_dt_ = 0;
    }
    physics_ = std::move(physics);
    request_ = request;
    engine_->configure(physics_, grid_);
}

void FieldSimulation::advance(u64 /*first_step*/, u64 steps) {
    engine_->advance(steps);
    steps_at_this_dt_ += steps;
}

void FieldSimulation::restart_on(Device& device) {
    engine_ = engine_on(device, start_.bodies);
    earlier_totals_ = {};
    earlier_time_ = 0;
    steps_at_this_dt_ = 0;
}

void FieldSimulation::move_to(Device& device) {
    std::unique_ptr<Engine> moved = engine_on(device, engine_->bodies());
    earlier_totals_ = totals();
    engine_ = std::move(moved);
}

Totals FieldSimulation::totals() const {
    const Totals here = engine_->totals();
    return {earlier_totals_.collisions + here.collisions, earlier_totals_.leftover + here.leftover,
            std::max(earlier_totals_.most_rounds, here.most_rounds), 0};
}

std::size_t FieldSimulation::frame_bytes(const Scene& /*scene*/, const PaintRequest& /*request*/) const {
    return start_.bodies.size() * sizeof(Sprite);
}

std::optional<Frame> FieldSimulation::paint(const Scene& scene, u64 step, const PaintRequest& /*request*/,
                                            Buffer& target) {
    Snapshot snapshot{tableau_, middle_, grid_, totals(), time()};
    const auto looked_at = scene.numbers("view.target");
    const glm::dvec3 anchor = looked_at ? glm::make_vec3(looked_at->data()) : middle_;
    snapshot.tableau.anchor = anchor;
    snapshot.tableau.cell_size = glm::make_vec3(grid_.cell_size.data());
    snapshot.kinetic_energy = engine_->paint({{anchor.x, anchor.y, anchor.z}}, target);
    return Frame{step, false, std::move(snapshot)};
}

std::unique_ptr<Simulation> load(const Scene& scene, Device& device) {
    return std::make_unique<FieldSimulation>(scene, device);
}

}  // namespace triptych::asteroids
