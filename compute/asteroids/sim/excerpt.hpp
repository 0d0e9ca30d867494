// A copy of a few of a field's bodies, which can be stepped apart from the run.
#pragma once

#include <future>
#include <mutex>

#include "compute/asteroids/sim/stepper.hpp"

namespace triptych::asteroids {

/// Some bodies of a field at one moment, with all that pull them. Its steps are those of the run's own
/// integrator and forces, but its bodies do not meet each other.
class Excerpt {
public:
    /// Copies the bodies with these ids, and adds the planets and all else that attracts.
    Excerpt(Scene scene, Stepper& stepper, std::vector<u32> chosen);

    /// Makes a stepper whose step 0 is that moment. The edits change the scene for it.
    [[nodiscard]] Stepper start(Device& device, std::span<const Edit> edits, std::stop_token stop = {}) const;

    /// The id in the field of each of its bodies.
    [[nodiscard]] const std::vector<u32>& ids() const { return ids_; }
    /// The place among its bodies of the one with that id in the field, which must be there.
    [[nodiscard]] u32 index_of(u32 id) const;
    [[nodiscard]] const std::vector<Reading>& readings() const { return readings_; }
    [[nodiscard]] const Scene& scene() const { return scene_; }
    /// The state of the run that it was taken from.
    [[nodiscard]] u64 step() const { return step_; }
    [[nodiscard]] double time() const { return time_; }

private:
    Scene scene_;
    RunState state_;
    u64 step_;
    double time_;
    std::vector<u32> ids_;
    std::vector<Reading> readings_;
};

/// Lets other threads ask a simulation for an excerpt, which it makes when it next paints a frame.
class ExcerptOrders {
public:
    /// Returns the ids of the wanted bodies. It is called on the simulation's thread.
    using Chooser = std::function<std::vector<u32>(Engine& engine)>;

    /// Replaces any order that still waits.
    std::future<Excerpt> place(Chooser choose);
    void serve(const Scene& scene, Stepper& stepper);

private:
    std::mutex mutex_;
    Chooser choose_;
    std::promise<Excerpt> promise_;
};

}  // namespace triptych::asteroids
