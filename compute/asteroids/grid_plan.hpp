#pragma once

#include <span>

#include "compute/asteroids/model.hpp"

namespace triptych::asteroids {

/// A hash grid's geometry. It decides how fast a step is, never what comes out.
struct GridPlan {
    Triple origin{};
    Triple cell_size{};
    std::array<u32, 3> cells{};
    std::vector<Level> levels;
    u32 buckets = 0;
};

/// Where most bodies are: on each axis, all but the outermost `share` at either end.
Box bulk_of(std::span<const Body> bodies, double share);

/// Fills in what the request leaves open. In a periodic box the cells grow until they tile it.
GridPlan plan_grid(std::span<const Body> bodies, const Physics& physics, const GridRequest& request);

Setup make_setup(const GridPlan& grid, const Physics& physics, std::size_t bodies);

}  // namespace triptych::asteroids
