#include "compute/asteroids/engine/grid_plan.hpp"

#include <algorithm>

#include "compute/asteroids/engine/collision/broad_phase_grid.h"
#include "compute/asteroids/engine/setup.hpp"

namespace triptych::asteroids {
namespace {

/// The size of the finest level. More cells mean fewer bodies to test, but a longer table to scan.
constexpr double cells_per_body = 1;
/// The mean number of others in a body's bucket above which narrower cells are tried.
constexpr double tolerable_crowding = 2;

template <typename Measure>
double quantile(std::span<const Body> bodies, double fraction, Measure measure) {
    std::vector<double> values;
    for (std::size_t i = 0; i < bodies.size(); i += 1 + bodies.size() / 20'000)
        values.push_back(measure(bodies[i]));
    const auto nth = values.begin() + static_cast<std::ptrdiff_t>(
                                          std::round(fraction * static_cast<double>(values.size() - 1)));
    std::ranges::nth_element(values, nth);
    return *nth;
}

void add_levels(GridPlan& grid) {
    const double unit = std::ranges::min(grid.cell_size);
    for (u32 halvings = 0; grid.levels.empty() || grid.levels.back().reach < 1e18F; ++halvings) {
        // Two spheres within reach that meet lie in adjacent cells. Up to three cells are all adjacent
        // anyway.
        Level level{{}, grid.buckets, 2e18F};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            level.cells[axis] = std::max(1U, grid.cells[axis] >> halvings);
            const double width = grid.cell_size[axis] * grid.cells[axis] / level.cells[axis] / unit;
            if (level.cells[axis] > 3)
                level.reach = std::min(level.reach, static_cast<float>(REACH_IN_CELLS * width));
        }
        grid.buckets += level.cells[0] * level.cells[1] * level.cells[2];
        grid.levels.push_back(level);
    }
}

/// A grid with cells about `width` wide. If covering the region takes more than `budget` cells, the grid
/// wraps within it.
GridPlan lay_out(const Box& region, double width, double budget, const GridRequest& request) {
    Triple across{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double fitting = (region.max[axis] - region.min[axis]) / width;
        across[axis] = std::clamp(region.wraps(axis) ? floor(fitting + 1e-9) : std::ceil(fitting), 1.0, 1e15);
    }
    Triple cells = across;
    for (double& count : cells) count = std::min<double>(count, max_cells_per_axis);
    while (cells[0] * cells[1] * cells[2] > budget) {
        double& longest = *std::ranges::max_element(cells);
        longest = floor(longest * 0.95);
    }

    GridPlan grid;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        grid.cells[axis] = request.cells[axis] != 0 ? request.cells[axis] : static_cast<u32>(cells[axis]);
        grid.cell_size[axis] = width;
        if (region.wraps(axis)) {  // the grid's period must divide the box
            const double laps = across[axis] / grid.cells[axis];
            const double integer_laps =
                request.cells[axis] != 0 ? std::max(1.0, floor(laps)) : std::ceil(laps);
            if (request.cells[axis] == 0)
                grid.cells[axis] = static_cast<u32>(std::max(1.0, floor(across[axis] / integer_laps)));
            grid.cell_size[axis] = (region.max[axis] - region.min[axis]) / (integer_laps * grid.cells[axis]);
        }
        const double centre =
            request.centre ? (*request.centre)[axis] : 0.5 * (region.min[axis] + region.max[axis]);
        grid.origin[axis] = centre - 0.5 * grid.cells[axis] * grid.cell_size[axis];
    }
    add_levels(grid);
    return grid;
}

/// The mean number of others in a body's bucket, estimated from a sample of the `count` bodies.
double crowding(std::span<const Body> sample, std::size_t count, const GridPlan& grid,
                const Physics& physics) {
    Setup setup = make_setup(grid, physics, count, count);
    if (physics.soft) setup.dt = 0;
    std::vector<u32> buckets;
    for (const Body& body : sample)
        buckets.push_back(
            bucket_of(&body, sphere_around(&body, 0, setup.dt, &setup), &setup, grid.levels.data()));
    std::ranges::sort(buckets);
    double pairs = 0;
    for (std::size_t i = 1, earlier = 0; i < buckets.size(); ++i) {
        earlier = buckets[i] == buckets[i - 1] ? earlier + 1 : 0;
        pairs += static_cast<double>(earlier);
    }
    return 2 * pairs * static_cast<double>(count) / std::pow(static_cast<double>(sample.size()), 2);
}

/// The most by which the sheared coordinates of the grid ever lengthen a distance.
double greatest_stretch(const Physics& physics) {
    if (physics.omega() == 0) return 1;
    const Box& box = *physics.box;
    const double half_slope = 0.25 * (box.max[1] - box.min[1]) / (box.max[0] - box.min[0]);
    return half_slope + sqrt(1 + half_slope * half_slope);
}

/// The narrowest cells of which `budget` cover the region.
double covering_width(const Box& region, double budget) {
    double width = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) width = std::max(width, region.max[axis] - region.min[axis]);
    const auto cells_at = [&](double tried) {
        double cells = 1;
        for (std::size_t axis = 0; axis < 3; ++axis)
            cells *= std::max(1.0, std::ceil((region.max[axis] - region.min[axis]) / tried));
        return cells;
    };
    while (width > 1e-200 && cells_at(0.98 * width) <= budget) width *= 0.98;
    return width > 1e-200 ? width : 0;
}

}  // namespace

Box bulk_of(std::span<const Body> bodies, double fraction) {
    Box bulk;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto coordinate = [&](const Body& body) { return body.position[axis]; };
        bulk.min[axis] = quantile(bodies, fraction, coordinate);
        bulk.max[axis] = quantile(bodies, 1 - fraction, coordinate);
    }
    return bulk;
}

GridPlan plan_grid(std::span<const Body> sample, const Physics& physics, const GridRequest& request,
                   std::size_t count) {
    if (count == 0) count = sample.size();
    // The finest level should take nine bodies in ten, with room for a bounce.
    const double snug =
        2.01 * greatest_stretch(physics) * quantile(sample, 0.9, [&](const Body& body) {
            const Body seen = over_shear(body, physics);
            // Soft contacts are listed for a part of a step, and need no room for a bounce.
            const double path = speed_of(&seen) * physics.dt;
            return physics.soft ? (1 + LIST_MARGIN) * body.radius + std::min(0.5 * path, 0.25 * body.radius)
                                : body.radius + path;
        });
    Box region = physics.box.value_or(Box{{}, {}, on_all_axes(Boundary::open)});
    const Box bulk = bulk_of(sample, 0.002);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (region.boundaries[axis] != Boundary::open) continue;
        region.min[axis] = bulk.min[axis] - snug;  // a flat field may thicken
        region.max[axis] = bulk.max[axis] + snug;
    }

    const bool is_counted = request.cells[0] != 0;
    const double budget = is_counted
                              ? static_cast<double>(request.cells[0]) * request.cells[1] * request.cells[2]
                              : std::max(64.0, cells_per_body * static_cast<double>(count));
    if (request.cell_size > 0) return lay_out(region, request.cell_size, budget, request);

    double width = std::max(snug, covering_width(region, budget));
    if (width == 0) width = 1;
    GridPlan best = lay_out(region, width, budget, request);
    if (is_counted) return best;
    double least = crowding(sample, count, best, physics);
    for (int tries = 0; least > tolerable_crowding && width > snug && tries < 48; ++tries) {
        width = std::max(snug, width * (least > 100 ? 0.4 : 0.8));
        GridPlan narrower = lay_out(region, width, budget, request);
        if (const double found = crowding(sample, count, narrower, physics); found < 0.9 * least) {
            least = found;
            best = std::move(narrower);
        }
    }
    return best;
}

GridCell grid_cell_of(const Body& body, const GridPlan& grid) {
    GridCell cell;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double position = floor((body.position[axis] - grid.origin[axis]) / grid.cell_size[axis]);
        cell.position[axis] = fabs(position) < 4e18 ? static_cast<i64>(position) : 0;
        const i64 rest = cell.position[axis] % grid.cells[axis];
        cell.wrapped[axis] = static_cast<u32>(rest < 0 ? rest + grid.cells[axis] : rest);
    }
    cell.index = (cell.wrapped[2] * grid.cells[1] + cell.wrapped[1]) * grid.cells[0] + cell.wrapped[0];
    return cell;
}

}  // namespace triptych::asteroids
