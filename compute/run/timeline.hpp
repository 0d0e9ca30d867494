// Moves a simulation to any step of its run, forwards or back, and from one device to another.
#pragma once

#include "compute/common/pacer.hpp"
#include "compute/run/world.hpp"

namespace triptych {

/// A simulation, its device and its step. It follows a scene's journal, and goes back by replaying from step
/// 0, or from a state that the simulation has kept. The scenes given to it may differ from the loaded one in
/// all but what needs a restart.
class Timeline {
public:
    /// Loads the scene's files. `context` must outlive it.
    Timeline(const World& world, const Scene& scene, std::shared_ptr<Device> device,
             RunContext& context = RunContext::silent());

    [[nodiscard]] std::uint64_t step() const { return step_; }
    [[nodiscard]] const std::shared_ptr<Device>& device() const { return device_; }
    [[nodiscard]] Simulation& simulation() const { return *simulation_; }
    /// The warnings about the files that were loaded. Any thread may ask.
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

    /// Moves towards `target`, and returns early, between two steps, once `seconds` have passed.
    void go_to(const Scene& scene, std::uint64_t target, double seconds = 1e30);
    /// Goes forward for about `seconds`. Returns whether it has stopped because the goal is met.
    bool go_until(const Scene& scene, const std::any& goal, double seconds);
    /// Moves the state to another device. If that fails, the state stays where it was. A rescue from a device
    /// that has failed goes back to step 0 if the state cannot be saved.
    void move_to(std::shared_ptr<Device> device, bool is_rescue = false);

private:
    static constexpr Pacer fresh_pacer{0.04, 1, std::uint64_t{1} << 40};

    void configure(const Scene& present);

    std::shared_ptr<Device> device_;
    std::unique_ptr<Simulation> simulation_;
    std::vector<std::string> warnings_;
    Scene configured_;
    std::uint64_t step_ = 0;
    bool is_consistent_ = true;  // false after a failure in the middle of a step
    Pacer pacer_ = fresh_pacer;
    Pacer lookahead_pacer_ = fresh_pacer;
};

}  // namespace triptych
