// The cost model of the engines: how the kernels divide their work, and which engine should be faster.
#pragma once

#include "compute/circuit/engine/engine.hpp"

namespace triptych::circuit {

/// The number of 32-trial bitslices that hold any of these trials.
u32 bitslice_count(const Trials& trials);

/// The number of work-items in a group that steps one trial.
unsigned trial_group_size(const DeviceInfo& device, const CompiledCircuit& compiled);

/// A group of the sliced kernel has `workers` work-items for each of its bitslices. Both are powers of two.
struct SlicedGroup {
    u32 bitslices = 1;
    u32 workers = 1;
};
SlicedGroup sliced_group(const DeviceInfo& device, std::size_t moves, u32 bitslices);

/// Whether the sliced engine should be the faster one on this device.
bool slicing_pays(const DeviceInfo& device, const CompiledCircuit& compiled, const Trials& trials);

}  // namespace triptych::circuit
