#pragma once

#include "app/worlds/simulation.hpp"
#include "compute/asteroids/engine.hpp"
#include "render/asteroids/renderer.hpp"

namespace triptych::asteroids {

/// A frame's details.
struct Snapshot {
    Tableau tableau;
    glm::dvec3 middle{};  ///< of the field at step 0
    GridPlan grid;
    Totals totals{};
    double time = 0;
    double kinetic_energy = 0;
};

class FieldSimulation final : public Simulation {
public:
    FieldSimulation(const Scene& scene, Device& device);

    void configure(const Scene& scene) override;
    void advance(u64 first_step, u64 steps) override;
    void restart_on(Device& device) override;
    void move_to(Device& device) override;
    [[nodiscard]] std::size_t frame_bytes(const Scene& scene, const PaintRequest& request) const override;
    std::optional<Frame> paint(const Scene& scene, u64 step, const PaintRequest& request,
                               Buffer& target) override;

    [[nodiscard]] Engine& engine() const { return *engine_; }
    [[nodiscard]] const std::vector<std::string>& names() const { return start_.names; }
    [[nodiscard]] const GridPlan& grid() const { return grid_; }
    /// Since step 0.
    [[nodiscard]] Totals totals() const;
    [[nodiscard]] double time() const {
        return earlier_time_ + static_cast<double>(steps_at_this_dt_) * physics_.dt;
    }

private:
    void set_stage(const Scene& scene);
    [[nodiscard]] std::unique_ptr<Engine> engine_on(Device& device, const std::vector<Body>& bodies) const;

    Physics physics_;
    GridRequest request_;
    Population start_;
    GridPlan grid_;
    Tableau tableau_;
    glm::dvec3 middle_{};
    Totals earlier_totals_{};  // from the devices before this one
    double earlier_time_ = 0;
    u64 steps_at_this_dt_ = 0;
    std::unique_ptr<Engine> engine_;
};

}  // namespace triptych::asteroids
