#include "compute/asteroids/sim/stepper.hpp"

#include <algorithm>

#include "compute/asteroids/engine/dynamics/coordinates.h"

namespace triptych::asteroids {
namespace {

constexpr u64 steps_between_reviews = 256;
constexpr u32 bodies_to_plan_from = 16'384;

/// Whether two grids hardly differ. A change between them would gain little, and the user would see it.
bool is_much_like(const GridPlan& one, const GridPlan& other) {
    const auto are_close = [](double a, double b) { return a < 1.4 * b && b < 1.4 * a; };
    return std::ranges::equal(one.cell_size, other.cell_size, are_close) &&
           std::ranges::equal(one.cells, other.cells, [&](u32 a, u32 b) { return are_close(a + 4, b + 4); });
}

}  // namespace

Selection even_sample(u32 count, u32 most) {
    const u32 stride = (count + most - 1) / most;
    return {0, (count + stride - 1) / stride, stride};
}

RunState initial_run_state(const Scene& scene, const InitialState& initial) {
    RunState state{.units = units_for(initial.bodies, physics_of(scene)),
                   .planned_count = initial.bodies.size()};
    if (!initial.body_names.planets.empty()) state.first_source = initial.body_names.first_planet;
    if (scene.flag("gravity.mutual")) state.first_source = 0;
    const Selection sample = even_sample(static_cast<u32>(initial.bodies.size()), bodies_to_plan_from);
    for (std::size_t i = 0; i < sample.count; ++i)
        state.planned_from.push_back(initial.bodies[i * sample.stride]);
    return state;
}

Stepper::Stepper(const Scene& scene, Device& device, std::vector<Body> bodies, RunState state,
                 std::stop_token stop)
    : stop_(std::move(stop)),
      precision_(scene.choice<Precision>("precision")),
      state_(std::move(state)),
      earlier_totals_(state_.totals) {
    read_parameters(scene);
    engine_ = engine_on(device, std::move(bodies), {});
}

void Stepper::read_parameters(const Scene& scene) {
    Physics physics = physics_of(scene);
    physics.gravity.first_source = state_.first_source;
    const GridRequest request = grid_request_of(scene);
    launches_ = launches_of(scene);
    if (grid_.levels.empty() || physics.dt != physics_.dt || request != request_)
        grid_ = plan_grid(state_.planned_from, physics, request, state_.planned_count);
    if (physics.dt != state_.dt) {
        state_.earlier_time = state_.time();
        state_.steps_at_this_dt = 0;
        state_.dt = physics.dt;
    }
    physics_ = std::move(physics);
    request_ = request;
}

void Stepper::configure(const Scene& scene) {
    const Physics earlier_physics = physics_;
    const GridRequest earlier_request = request_;
    read_parameters(scene);
    if (physics_ != earlier_physics || request_ != earlier_request) engine_->configure(physics_, grid_);
}

std::unique_ptr<Engine> Stepper::engine_on(Device& device, std::vector<Body> bodies,
                                           std::vector<ColumnRow> columns) const {
    std::unique_ptr<Engine> engine = make_engine(device, std::move(bodies),
                                                 {.precision = precision_,
                                                  .units = state_.units,
                                                  .spare_capacity = max_launches,
                                                  .columns = std::move(columns),
                                                  .step = state_.step,
                                                  .stop = stop_});
    engine->configure(physics_, grid_);
    return engine;
}

void Stepper::move_to(Device& device) {
    std::vector<Body> bodies;
    std::vector<ColumnRow> columns;
    bodies.reserve(engine_->count());
    engine_->for_each([&](u32 /*id*/, const Reading& reading) {
        bodies.push_back(reading.body);
        columns.push_back(reading.columns);
    });
    engine_ = engine_on(device, std::move(bodies), std::move(columns));
    earlier_totals_ = state_.totals;
}

void Stepper::launch_due_bodies() {
    std::vector<Body> due;
    for (std::size_t next = state_.launched; next < launches_.size() && launches_[next].step <= state_.step;
         ++next)
        due.push_back(launches_[next].body);
    if (due.empty()) return;
    engine_->add_bodies(due);
    state_.launched += due.size();
}

Engine& Stepper::engine() {
    launch_due_bodies();
    return *engine_;
}

void Stepper::advance(u64 steps) {
    while (steps != 0) {
        Engine& running = engine();
        u64 batch = steps;
        if (physics_.collisions != Collisions::off)
            batch = std::min(batch, steps_between_reviews - state_.step % steps_between_reviews);
        if (state_.launched < launches_.size())
            batch = std::min(batch, launches_[state_.launched].step - state_.step);
        running.advance(batch);
        count_steps(batch);
        steps -= batch;
    }
}

std::vector<Event> Stepper::advance_and_log() {
    std::vector<Event> events = engine().advance_and_log();
    count_steps(1);
    return events;
}

void Stepper::count_steps(u64 steps) {
    state_.step += steps;
    state_.steps_at_this_dt += steps;
    const Totals here = engine_->totals();
    state_.totals = {earlier_totals_.collisions + here.collisions, earlier_totals_.leftover + here.leftover,
                     std::max(earlier_totals_.most_rounds, here.most_rounds), 0};
    if (physics_.collisions != Collisions::off && state_.step % steps_between_reviews == 0) review_grid();
}

void Stepper::review_grid() {
    const Selection selection = even_sample(engine_->count(), bodies_to_plan_from);
    std::vector<Body> sample;
    for (const Reading& reading : engine_->read(selection)) {
        const Body& body = reading.body;
        if (!is_gone(&body) &&
            dot_3(body.position, body.position) + dot_3(body.velocity, body.velocity) < NEVER)
            sample.push_back(body);
    }
    if (sample.empty()) return;
    const u64 count = sample.size() * selection.stride;
    GridPlan grid = plan_grid(sample, physics_, request_, count);
    if (is_much_like(grid, grid_)) return;
    engine_->configure(physics_, grid);
    grid_ = std::move(grid);
    state_.planned_from = std::move(sample);
    state_.planned_count = count;
}

}  // namespace triptych::asteroids
