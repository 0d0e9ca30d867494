// Gauss-Legendre collocation of order 20 for a few bodies. It gives their paths as polynomials.
#pragma once

#include <functional>
#include <span>

#include "compute/asteroids/model/ephemeris.h"
#include "compute/asteroids/model/model.hpp"

namespace triptych::asteroids {

constexpr std::size_t collocation_nodes = TRACK_TERMS - 2;
/// A number at each node of a leg. Loops over the nodes are innermost, so that the compiler vectorises them.
using AtNodes = std::array<double, collocation_nodes>;
using VectorAtNodes = std::array<AtNodes, 3>;

struct PathAtNodes {
    VectorAtNodes position{}, velocity{}, acceleration{};
};

/// Sets each path's accelerations from the positions and velocities of all.
using Accelerate = std::function<void(std::span<PathAtNodes> paths)>;

/// Finds the paths from `starts` through a leg of this length. Returns false if it is too long for them.
bool collocate(std::span<const Motion> starts, double length, const Accelerate& accelerate,
               std::span<PathAtNodes> paths);

Motion end_of(const Motion& start, const PathAtNodes& path, double length);
/// The track of a path. Its first and last nodes are exactly `start` and `end_of`.
void make_track(const Motion& start, const PathAtNodes& path, double length, Track& track);
/// The track through these values, with exactly the given ends.
void interpolate(const VectorAtNodes& values, const Triple& first, const Triple& last, double length,
                 Track& track);

}  // namespace triptych::asteroids
