// Looks ahead in a run without changing it, for "run until" and for the activity overlay.
#pragma once

#include "compute/circuit/sim/live_run.hpp"

namespace triptych::circuit {

/// Looks into a run's future with a copy of its trials, on the processor. The run must be built.
class Probe {
public:
    struct GoalReached {
        u64 steps = 0;  ///< how many steps it takes to meet the goal
        u32 trial = 0;
    };

    /// Where the goal is first met within `steps`, if it is.
    std::optional<GoalReached> find(const LiveRun& run, const Dynamics& dynamics, const Goal& goal,
                                    u64 first_step, u64 steps);
    /// For each slot, in how many of the next `activity_steps` it changes.
    std::vector<u32> activity(const LiveRun& run, const Dynamics& dynamics, u32 trial, u64 first_step);

private:
    /// An engine with a copy of one trial, or of all if none is given. The engine is kept, since a large one
    /// is slow to make.
    Engine& copy_of(const LiveRun& run, std::optional<u32> trial);

    std::shared_ptr<Device> cpu_;
    std::shared_ptr<const CompiledCircuit> compiled_;
    std::optional<u32> trial_;
    std::unique_ptr<Engine> engine_;
};

}  // namespace triptych::circuit
