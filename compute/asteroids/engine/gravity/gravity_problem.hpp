// What an engine asks of a method for the gravity between bodies, and which method it takes.
#pragma once

#include <algorithm>

#include "compute/asteroids/engine/gravity/ewald_table.hpp"

namespace triptych::asteroids {

/// The fewest sources for which `automatic` takes the tree in open space, on the cpu device and in kernels.
/// The direct sum is exact and the same on every device, so it is kept for as long as it takes milliseconds.
constexpr u32 least_sources_for_cpu_tree = 2048, least_sources_for_kernel_tree = 16'384;

inline bool chooses_tree(GravityMethod method, double sources, double bodies, bool is_periodic,
                         u32 least_sources) {
    if (method != GravityMethod::automatic) return method == GravityMethod::tree;
    // In a periodic box, a pair costs the direct sum dozens of images.
    return is_periodic ? sources * bodies > 1024 : sources >= least_sources;
}

struct GravityProblem {
    const Setup& setup;
    const Gravity& gravity;
    u32 end_of_sources;  ///< only the sources below this id pull

    [[nodiscard]] bool takes_tree(u32 least_sources) const {
        const u32 sources = std::clamp(end_of_sources, setup.first_source, setup.bodies) - setup.first_source;
        return chooses_tree(gravity.method, sources, setup.bodies, is_periodic(&setup), least_sources);
    }
};

}  // namespace triptych::asteroids
