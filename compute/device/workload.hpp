// The cost model by which `auto` compares devices.
#pragma once

#include <limits>

#include "compute/device/device.hpp"

namespace triptych {

/// What a scene costs, roughly, so that `auto` can tell where it runs fastest. All but `steps` is for one
/// step or picture. The defaults are those of large work.
struct Workload {
    /// The number of steps; infinite for work that goes on for as long as the user likes.
    double steps = std::numeric_limits<double>::infinity();
    /// The time of a step on `cpu`, with all its workers.
    double cpu_seconds = 1;

    // The cost of a step on a GPU.
    double operations = 1e9;  ///< 32-bit operations, by all work-items together
    double doubles = 0;       ///< operations in double precision
    /// The operations on floats that replace one on doubles where doubles are avoided; 0 if nothing can.
    double floats_per_double = 0;
    double chain = 0;  ///< the longest chain of dependent instructions
    double launches = 1;

    [[nodiscard]] bool needs_doubles() const { return doubles != 0 && floats_per_double == 0; }
    /// The time of a step on a GPU of that speed, with the GPU's start spread over all steps.
    [[nodiscard]] double gpu_seconds(const Speed& speed) const;
};

}  // namespace triptych
