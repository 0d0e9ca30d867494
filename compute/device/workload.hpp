#pragma once

#include <limits>

#include "compute/device/device.hpp"

namespace triptych {

/// What a scene costs, roughly, so that `auto` can tell where it runs fastest. All but `steps` is for one
/// step or picture. The defaults are those of large work.
struct Workload {
    /// Infinite for work that goes on for as long as the user likes.
    double steps = std::numeric_limits<double>::infinity();
    /// On `cpu`, with its workers.
    double cpu_seconds = 1;

    // On a GPU.
    double operations = 1e9;  ///< of 32 bits, by all work-items together
    double doubles = 0;       ///< operations in double precision
    /// The operations on floats that replace each of those where doubles are avoided; 0 if nothing can.
    double floats_per_double = 0;
    double chain = 0;  ///< the most instructions that must follow one another
    double launches = 1;

    [[nodiscard]] bool needs_doubles() const { return doubles != 0 && floats_per_double == 0; }
    /// For one step, with its share of starting the GPU.
    [[nodiscard]] double gpu_seconds(const Speed& speed) const;
};

}  // namespace triptych
