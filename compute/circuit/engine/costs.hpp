// How the engines share out their work, and which of them is estimated to be faster.
#pragma once

#include "compute/circuit/engine/engine.hpp"

namespace triptych::circuit {

/// The teams that have any of these trials.
u32 team_count(const Trials& trials);

/// The size of a group that steps one trial.
unsigned items_for_a_trial(const DeviceInfo& device, const CompiledCircuit& net);

/// A group of the sliced kernel has `workers` work-items for each of its teams. Both are powers of two.
struct SlicedGroup {
    u32 teams = 1;
    u32 workers = 1;
};
SlicedGroup sliced_group(const DeviceInfo& device, std::size_t moves, u32 teams);

/// Whether the sliced engine should be the faster one on this device.
bool slicing_pays(const DeviceInfo& device, const CompiledCircuit& net, const Trials& trials);

}  // namespace triptych::circuit
