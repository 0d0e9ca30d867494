// Chooses the geometry of the broad phase's hash grid to suit the bodies.
#pragma once

#include <span>

#include "compute/asteroids/model/model.hpp"

namespace triptych::asteroids {

/// A hash grid's geometry. It decides how fast a step is, never what comes out.
struct GridPlan {
    Triple origin{};
    Triple cell_size{};
    std::array<u32, 3> cells{};
    std::vector<Level> levels;
    u32 buckets = 0;
};

/// Where most bodies are: on each axis, all but the outermost `fraction` at either end.
Box bulk_of(std::span<const Body> bodies, double fraction);

/// Fills in what the request leaves open. In a periodic box the cells grow until they tile it. `sample` is an
/// even choice from a field of `count` bodies, or all of them by default.
GridPlan plan_grid(std::span<const Body> sample, const Physics& physics, const GridRequest& request,
                   std::size_t count = 0);

struct GridCell {
    std::array<i64, 3> position{};  ///< in cells from the grid's origin
    std::array<u32, 3> wrapped{};   ///< the position modulo the cells on each axis
    u32 index = 0;                  ///< the bucket, with x fastest
};

/// The finest level's cell that holds the body's centre.
GridCell grid_cell_of(const Body& body, const GridPlan& grid);

}  // namespace triptych::asteroids
