#pragma once

#include "compute/asteroids/engine/engine.hpp"
#include "compute/asteroids/sim/settings.hpp"
#include "compute/asteroids/sim/start.hpp"

namespace triptych::asteroids {

/// All of a field's past, besides its bodies, that its future depends on.
struct RunState {
    u64 step = 0;
    double dt = 0;
    double earlier_time = 0;  ///< before the steps of this dt
    u64 steps_at_this_dt = 0;
    Totals totals{};
    u64 launched = 0;  ///< of the scene's launches
    u32 first_source = NOBODY;
    Units units{};
    /// The grid is planned from this sample of `planned_count` bodies.
    std::vector<Body> planned_from{};
    u64 planned_count = 0;

    [[nodiscard]] double time() const { return earlier_time + static_cast<double>(steps_at_this_dt) * dt; }
};

/// The course at step 0.
RunState first_course(const Scene& scene, const Start& start);

/// A field on a device, on its way through a scene: it launches bodies when they are due, and plans the grid
/// anew as the field changes. Both happen at fixed steps, so they do not depend on how steps are batched.
class Stepper {
public:
    /// `stop` is for the engines.
    Stepper(const Scene& scene, Device& device, std::vector<Body> bodies, RunState course,
            std::stop_token stop = {});

    /// Takes over the parameters that may change without a restart.
    void configure(const Scene& scene);
    void advance(u64 steps);
    /// One step. Returns its collisions.
    std::vector<Event> advance_and_log();
    /// If that fails, it stays where it was.
    void move_to(Device& device) { rebuild(device, {}); }

    /// With all bodies that are due by now.
    Engine& engine();
    [[nodiscard]] const RunState& course() const { return course_; }
    [[nodiscard]] const GridPlan& grid() const { return grid_; }
    [[nodiscard]] const Physics& physics() const { return physics_; }

private:
    void read_parameters(const Scene& scene);
    [[nodiscard]] std::unique_ptr<Engine> engine_on(Device& device, std::vector<Body> bodies,
                                                    std::vector<ColumnRow> columns) const;
    void rebuild(Device& device, std::span<const Launch> newcomers);
    void count_steps(u64 steps);
    void review_grid();

    Device* device_;
    std::stop_token stop_;
    Precision precision_;
    RunState course_;
    Totals earlier_totals_;  // from the engines before this one
    Physics physics_;
    GridRequest request_;
    std::vector<Launch> launches_;
    GridPlan grid_;
    std::unique_ptr<Engine> engine_;
};

/// At most `most` ids, evenly from all `count`.
Selection even_sample(u32 count, u32 most);

}  // namespace triptych::asteroids
