#include "compute/asteroids/sim/stepper.hpp"

#include <algorithm>

#include "compute/asteroids/engine/dynamics/coordinates.h"

namespace triptych::asteroids {
namespace {

constexpr u64 steps_between_reviews = 256;
constexpr u32 bodies_to_plan_from = 16'384;

/// A grid that hardly differs is not worth the change, which the user would see.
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

RunState first_course(const Scene& scene, const Start& start) {
    RunState course{.units = units_for(start.bodies, physics_of(scene)),
                    .planned_count = start.bodies.size()};
    if (!start.body_names.planets.empty()) course.first_source = start.body_names.first_planet;
    if (scene.flag("gravity.mutual")) course.first_source = 0;
    const Selection sample = even_sample(static_cast<u32>(start.bodies.size()), bodies_to_plan_from);
    for (std::size_t i = 0; i < sample.count; ++i)
        course.planned_from.push_back(start.bodies[i * sample.stride]);
    return course;
}

Stepper::Stepper(const Scene& scene, Device& device, std::vector<Body> bodies, RunState course,
                 std::stop_token stop)
    : device_(&device),
      stop_(std::move(stop)),
      precision_(scene.choice<Precision>("precision")),
      course_(std::move(course)),
      earlier_totals_(course_.totals) {
    read_parameters(scene);
    engine_ = engine_on(device, std::move(bodies), {});
}

void Stepper::read_parameters(const Scene& scene) {
    Physics physics = physics_of(scene);
    physics.gravity.first_source = course_.first_source;
    const GridRequest request = grid_request_of(scene);
    launches_ = launches_of(scene);
    if (grid_.levels.empty() || physics.dt != physics_.dt || request != request_)
        grid_ = plan_grid(course_.planned_from, physics, request, course_.planned_count);
    if (physics.dt != course_.dt) {
        course_.earlier_time = course_.time();
        course_.steps_at_this_dt = 0;
        course_.dt = physics.dt;
    }
    physics_ = std::move(physics);
    request_ = request;
}

void Stepper::configure(const Scene& scene) {
    const auto engine_settings = [&] {
        return std::tuple(physics_.dt, physics_.collisions, physics_.restitution, physics_.max_rounds,
                          physics_.gravity.constant, physics_.gravity.softening, request_);
    };
    const auto before = engine_settings();
    read_parameters(scene);
    if (engine_settings() != before) engine_->configure(physics_, grid_);
}

std::unique_ptr<Engine> Stepper::engine_on(Device& device, std::vector<Body> bodies,
                                           std::vector<ColumnRow> columns) const {
    std::unique_ptr<Engine> engine = make_engine(device, std::move(bodies),
                                                 {.precision = precision_,
                                                  .units = course_.units,
                                                  .columns = std::move(columns),
                                                  .step = course_.step,
                                                  .stop = stop_});
    engine->configure(physics_, grid_);
    return engine;
}

void Stepper::rebuild(Device& device, std::span<const Launch> newcomers) {
    std::vector<Body> bodies;
    std::vector<ColumnRow> columns;
    bodies.reserve(engine_->count() + newcomers.size());
    engine_->for_each([&](u32 /*id*/, const Reading& reading) {
        bodies.push_back(reading.body);
        columns.push_back(reading.columns);
    });
    for (const Launch& launch : newcomers) bodies.push_back(launch.body);
    engine_ = engine_on(device, std::move(bodies), std::move(columns));
    device_ = &device;
    earlier_totals_ = course_.totals;
    course_.launched += newcomers.size();
}

Engine& Stepper::engine() {
    const auto waiting =
        std::span(launches_).subspan(std::min<std::size_t>(course_.launched, launches_.size()));
    const auto later =
        std::ranges::find_if(waiting, [&](const Launch& launch) { return launch.step > course_.step; });
    if (later != waiting.begin()) rebuild(*device_, {waiting.begin(), later});
    return *engine_;
}

void Stepper::advance(u64 steps) {
    while (steps != 0) {
        Engine& running = engine();
        u64 batch = steps;
        if (physics_.collisions != Collisions::off)
            batch = std::min(batch, steps_between_reviews - course_.step % steps_between_reviews);
        if (course_.launched < launches_.size())
            batch = std::min(batch, launches_[course_.launched].step - course_.step);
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
    course_.step += steps;
    course_.steps_at_this_dt += steps;
    const Totals here = engine_->totals();
    course_.totals = {earlier_totals_.collisions + here.collisions, earlier_totals_.leftover + here.leftover,
                      std::max(earlier_totals_.most_rounds, here.most_rounds), 0};
    if (physics_.collisions != Collisions::off && course_.step % steps_between_reviews == 0) review_grid();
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
    course_.planned_from = std::move(sample);
    course_.planned_count = count;
}

}  // namespace triptych::asteroids
