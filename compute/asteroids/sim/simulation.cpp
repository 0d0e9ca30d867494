#include "compute/asteroids/sim/simulation.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "compute/asteroids/model/body.h"
#include "compute/asteroids/model/solar_system.hpp"
#include "compute/asteroids/sim/snapshot.hpp"
#include "compute/asteroids/sim/stepper.hpp"

namespace triptych::asteroids {
namespace {

constexpr u32 bodies_in_plots = 3000;

void add_attractors(const Scene& scene, const Physics& physics, DrawList& draw_list) {
    if (is_solar(scene)) draw_list.globes.push_back({{}, radius_of_sun, {}, true});
    for (const yaml::SharedNode& node : items_of(scene, "attractors")) {
        Globe globe{glm::make_vec3(physics.attractors[draw_list.globes.size()].position)};
        if (const yaml::Node* radius = node->find("radius"))
            globe.radius = radius->as_real("radius", 0, max_magnitude);
        if (const yaml::Node* colour = node->find("color"))
            globe.colour = glm::make_vec3(colour->as_triple("color", 0, 1).data());
        if (const yaml::Node* star = node->find("star")) globe.is_star = star->as_flag("star");
        if (globe.radius == 0) globe.radius = 0.03 * draw_list.extent;
        draw_list.globes.push_back(globe);
    }
}

/// All of a frame's details that stay as they are at step 0.
Snapshot fixed_details_of(const Scene& scene, std::span<const Body> sample) {
    const Physics physics = physics_of(scene);
    Snapshot snapshot;
    DrawList& draw_list = snapshot.draw_list;
    const Box bulk = physics.box ? *physics.box : bulk_of(sample, is_solar(scene) ? 0.02 : 0.005);
    glm::dvec3 low = glm::make_vec3(bulk.min.data());
    glm::dvec3 high = glm::make_vec3(bulk.max.data());
    if (physics.box) draw_list.box = {low, high - low};
    for (const Attractor& attractor : physics.attractors) {
        low = glm::min(low, glm::make_vec3(attractor.position));
        high = glm::max(high, glm::make_vec3(attractor.position));
    }
    if (!physics.attractors.empty()) snapshot.centre = physics.attractors[0];

    std::vector<Body> by_size(sample.begin(), sample.end());
    std::ranges::sort(by_size, {}, [](const Body& body) { return std::pair(body.radius, body.mass); });
    double squared_speeds = 0;
    for (const Body& body : sample) squared_speeds += dot_3(body.velocity, body.velocity);
    snapshot.middle = 0.5 * (low + high);
    snapshot.typical_mass = by_size[by_size.size() / 2].mass;
    draw_list.typical_speed =
        squared_speeds > 0 ? sqrt(squared_speeds / static_cast<double>(sample.size())) : 1;
    draw_list.extent = 0.5 * glm::length(high - low) + (physics.box ? 0 : 2 * by_size.back().radius);
    if (draw_list.extent == 0) draw_list.extent = 1;
    draw_list.typical_radius = by_size[by_size.size() / 2].radius;
    if (draw_list.typical_radius == 0) draw_list.typical_radius = 1e-3 * draw_list.extent;
    add_attractors(scene, physics, draw_list);
    return snapshot;
}

void add_drawn_orbit(const Body& body, glm::vec4 colour, Snapshot& snapshot) {
    if (const auto orbit = snapshot.centre ? orbit_of(body, *snapshot.centre) : std::nullopt)
        snapshot.draw_list.orbits.push_back(
            {*orbit, glm::make_vec3(snapshot.centre->position), glm::make_vec3(body.position), colour});
}

class AsteroidSimulation final : public Simulation {
public:
    AsteroidSimulation(const Scene& scene, Device& device, RunContext& context)
        : scene_(scene),
          initial_(initial_state_of(scene, context)),
          initial_run_state_(initial_run_state(scene, initial_)),
          fixed_details_(fixed_details_of(scene, initial_run_state_.planned_from)),
          stepper_(scene, device, initial_.bodies, initial_run_state_, stop_.get_token()) {
        fixed_details_.body_names = std::make_shared<const BodyNames>(std::move(initial_.body_names));
        fixed_details_.draw_list.first_planet = fixed_details_.body_names->first_planet;
    }

    [[nodiscard]] std::vector<std::string> warnings() const override { return initial_.warnings; }

    void configure(const Scene& scene) override {
        stepper_.configure(scene);
        scene_ = scene;
    }
    void advance(u64 /*first_step*/, u64 steps) override { stepper_.advance(steps); }
    void restart_on(Device& device) override {
        stepper_ = Stepper(scene_, device, initial_.bodies, initial_run_state_, stop_.get_token());
    }
    void abandon() override { stop_.request_stop(); }
    void move_to(Device& device) override { stepper_.move_to(device); }

    [[nodiscard]] std::size_t frame_bytes(const Scene& /*scene*/,
                                          const PaintRequest& /*request*/) const override {
        return (initial_.bodies.size() + max_added_bodies) * sizeof(Sprite);
    }

    std::optional<Frame> paint(const Scene& scene, u64 step, const PaintRequest& request,
                               Buffer& target) override {
        Engine& engine = stepper_.engine();
        Snapshot snapshot = fixed_details_;
        snapshot.grid = stepper_.grid();
        snapshot.totals = stepper_.state().totals;
        snapshot.time = stepper_.state().time();
        snapshot.is_in_single_precision = engine.is_in_single_precision();
        snapshot.is_for_window = request.is_for_window;
        add_planets(engine, snapshot);
        if (scene.find("view.select") && scene.integer("view.select") < engine.count())
            add_selected(engine, static_cast<u32>(scene.integer("view.select")), snapshot);
        if (scene.flag("view.plots")) {
            for (const Reading& reading : engine.read(even_sample(engine.count(), bodies_in_plots))) {
                if (!is_gone(&reading.body)) snapshot.sample.push_back(reading.body);
            }
        }

        DrawList& draw_list = snapshot.draw_list;
        draw_list.bodies = engine.count();
        draw_list.step = step;
        draw_list.cell_size = glm::make_vec3(snapshot.grid.cell_size.data());
        draw_list.hits_per_body = 2 * static_cast<double>(snapshot.totals.collisions) / engine.count();
        const OrbitCamera camera = camera_of(scene, snapshot, request.size);
        draw_list.anchor = is_flying(scene, snapshot) ? camera.eye() : camera.target;
        snapshot.sums = engine.paint({{draw_list.anchor.x, draw_list.anchor.y, draw_list.anchor.z}}, target);
        return Frame{step, false, std::move(snapshot)};
    }

private:
    static void add_planets(Engine& engine, Snapshot& snapshot) {
        const BodyNames& body_names = *snapshot.body_names;
        if (std::ranges::none_of(body_names.planets,
                                 [](const Planet& planet) { return planet.colour.has_value(); }))
            return;
        const std::vector<Reading> readings =
            engine.read({body_names.first_planet, static_cast<u32>(body_names.planets.size()), 1});
        for (std::size_t i = 0; i < readings.size(); ++i) {
            const Body& body = readings[i].body;
            if (!body_names.planets[i].colour || is_gone(&body)) continue;
            const glm::vec3 colour = glm::make_vec3(body_names.planets[i].colour->data());
            snapshot.draw_list.globes.push_back({glm::make_vec3(body.position), body.radius, colour});
            snapshot.draw_list.globe_mask |= 1U << i;
            add_drawn_orbit(body, {colour, 0.45}, snapshot);
        }
    }

    static void add_selected(Engine& engine, u32 id, Snapshot& snapshot) {
        snapshot.selected = engine.read({id, 1, 1})[0];
        snapshot.selected_id = id;
        const Body& body = snapshot.selected->body;
        if (is_gone(&body)) return;
        const GridPlan& grid = snapshot.grid;
        const glm::dvec3 size = glm::make_vec3(grid.cell_size.data());
        const glm::dvec3 cell = glm::make_vec3(grid_cell_of(body, grid).position.data());
        snapshot.draw_list.selected = {id,
                                       glm::make_vec3(body.position),
                                       body.radius,
                                       {glm::make_vec3(grid.origin.data()) + cell * size, size}};
        add_drawn_orbit(body, {1, 0.75, 0.3, 0.9}, snapshot);
    }

    Scene scene_;
    InitialState initial_;
    RunState initial_run_state_;
    Snapshot fixed_details_;
    std::stop_source stop_;
    Stepper stepper_;
};

}  // namespace

std::unique_ptr<Simulation> load(const Scene& scene, Device& device, RunContext& context) {
    return std::make_unique<AsteroidSimulation>(scene, device, context);
}

}  // namespace triptych::asteroids
