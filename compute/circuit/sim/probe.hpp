#pragma once

#include "compute/circuit/sim/live_run.hpp"

namespace triptych::circuit {

/// Looks into a run's future with a copy of its trials, on the processor. The run must be built.
class Probe {
public:
    struct Meeting {
        u64 steps = 0;  ///< to take
        u32 trial = 0;
    };

    /// Where the goal is first met within `steps`, if it is.
    std::optional<Meeting> find(const LiveRun& run, const Dynamics& dynamics, const Goal& goal,
                                u64 first_step, u64 steps);
    /// For each slot, in how many of the next `activity_steps` it changes.
    std::vector<u32> activity(const LiveRun& run, const Dynamics& dynamics, u32 trial, u64 first_step);

private:
    /// Of one trial, or of all. The engine is kept, since a large one is slow to make.
    Engine& copy_of(const LiveRun& run, std::optional<u32> trial);

    std::shared_ptr<Device> cpu_;
    std::shared_ptr<const CompiledCircuit> net_;
    std::optional<u32> trial_;
    std::unique_ptr<Engine> engine_;
};

}  // namespace triptych::circuit
