// Makes a patch of a planetary ring, for a shearing box.
#pragma once

#include <span>

#include "compute/asteroids/model/model.hpp"
#include "compute/common/error.hpp"

namespace triptych::asteroids {

struct PatchSettings {
    std::size_t count = 1000;
    u64 seed = 1;
    double min_radius = 1;
    double max_radius = 1;
    double size_exponent = 2.5;  ///< the number of bodies larger than r falls as r to the minus this
    double density = 1;          ///< of the bodies
    /// At most one of these two is set. It decides how large the box is.
    double optical_depth = 0, surface_density = 0;
    double aspect = 1;              ///< the box's length along the orbit over its width
    std::optional<double> speed{};  ///< the root mean square of the random velocities
};

/// The high corner of the box around the origin in which the bodies have their optical depth or surface
/// density.
Triple corner_of_patch(const PatchSettings& settings);

/// Fills the physics' shearing box with a layer of bodies that overlap neither each other, solid attractors
/// nor the `obstacles`. Throws InputError at `place` if they do not fit.
std::vector<Body> generate_patch(const PatchSettings& settings, const Physics& physics,
                                 const SourceLocation& place, std::span<const Body> obstacles = {});

}  // namespace triptych::asteroids
