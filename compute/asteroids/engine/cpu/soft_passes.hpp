// The cpu engine's loops of a soft substep.
#pragma once

#include <vector>

#include "compute/asteroids/engine/soft/soft_buffers.h"

namespace triptych::asteroids {

/// What a contact adds to a body that belongs to another thread.
struct ForeignSums {
    u32 index;
    ContactSums sums;
};

/// Functions that are compiled for the best instruction set that the processor has. Each does the bodies
/// `begin` .. `end - 1`.
struct SoftPasses {
    /// Presses the contacts that they own, and adds to the sums of these bodies. What is for others goes to
    /// `foreign`.
    void (*press)(const StepBuffers& buffers, const SoftBuffers& soft, u32 pass, u32 begin, u32 end,
                  std::vector<ForeignSums>& foreign);
    void (*move)(const StepBuffers& buffers, const SoftBuffers& soft, u32 pass, u32 begin, u32 end);
};

SoftPasses best_soft_passes();

}  // namespace triptych::asteroids
