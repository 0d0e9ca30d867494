// The broad phase's hash grid: the bounding sphere around a body's path, and the bucket that it is sorted
// into. `Level` in records.h describes the grid.
#ifndef TRIPTYCH_ASTEROIDS_BROAD_PHASE_GRID_H
#define TRIPTYCH_ASTEROIDS_BROAD_PHASE_GRID_H

#include "compute/asteroids/engine/dynamics/shear.h"

BEGIN_SHARED_CODE(asteroids)

/// Converts a length to grid units, rounded up past every error of torus positions and of the float tests on
/// them.
SHARED_FUNCTION float generous_bound(Real length, const Setup* setup) {
    const float ticks = setup->units_per_tick[0] + setup->units_per_tick[1] + setup->units_per_tick[2];
    const Real units = length * BOUND_FACTOR * setup->inverse_unit;
    return (float)(units < 1e18F ? units : 1e18F) + BOUND_TICKS * ticks;
}

/// At least how far apart any two points of a body's path between two times are on the grid.
SHARED_FUNCTION Real length_on_grid(const Body* body, Real from, Real until, const Setup* setup) {
    if (!is_sheared(setup)) return speed_of(body) * (until - from);
    Real velocity[3];
    velocity_on_grid(body, 0.5F * (from + until), setup, velocity);
    return sqrt(dot_3(velocity, velocity)) * (until - from) + 2 * sag_on_grid(body, until - from, setup);
}

/// The `sphere_around` a path in a shearing box, in sheared coordinates. `stretch` is the `grid_stretch`.
SHARED_FUNCTION BoundingSphere sheared_sphere_around(const Body* body, Real from, Real until, Real stretch,
                                                     const Setup* setup) {
    const Real time = 0.5F * (from + until);
    Coordinate middle[3];
    for (int axis = 0; axis < 3; ++axis)
        middle[axis] = shifted(body->position[axis], body->velocity[axis] * time, setup);
    const Real x = gap_between(0, middle[0], setup);
    middle[1] = shifted(middle[1], -grid_slope(time, setup) * x, setup);
    const Real travel = (fabs(body->velocity[0]) + fabs(body->velocity[1]) + fabs(body->velocity[2])) * until;
    Real length = body->radius * (1 + setup->margin) * stretch +
                  0.5F * length_on_grid(body, from, until, setup) +
                  ROUNDING * stretch * (travel + 0.25F * fabs(x));
    BoundingSphere sphere;
    for (int axis = 0; axis < 3; ++axis) {
        sphere.centre[axis] = torus_position(middle[axis], setup, axis);
        length += stretch * rounding_at(middle[axis], setup, axis);
    }
    sphere.bound = generous_bound(length, setup);
    return sphere;
}

/// The sphere around a body's path between two times.
SHARED_FUNCTION BoundingSphere sphere_around(const Body* body, Real from, Real until, const Setup* setup) {
    if (is_sheared(setup)) return sheared_sphere_around(body, from, until, grid_stretch(setup), setup);
    BoundingSphere sphere;
    Real velocity[3];
    for (int axis = 0; axis < 3; ++axis) velocity[axis] = body->velocity[axis] - setup->frame_velocity[axis];
    Real length = body->radius * (1 + setup->margin) +
                  sqrt(dot_3(velocity, velocity)) * (0.5F * (until - from) + ROUNDING * until);
    for (int axis = 0; axis < 3; ++axis) {
        const Coordinate middle =
            shifted(body->position[axis], velocity[axis] * (0.5F * (from + until)), setup);
        sphere.centre[axis] = torus_position(middle, setup, axis);
        length += rounding_at(middle, setup, axis);
    }
    sphere.bound = generous_bound(length, setup);
    return sphere;
}

SHARED_FUNCTION u32 cell_on_axis(u32 position, u32 cells) {
    return (u32)((u64)position * cells >> 32);
}

/// The bucket of a body with this bounding sphere. Bodies that are gone go past the last bucket, where no
/// search looks.
SHARED_FUNCTION u32 bucket_of(const Body* body, BoundingSphere sphere, const Setup* setup,
                              GLOBAL const Level* levels) {
    if (is_gone(body)) return setup->buckets;
    GLOBAL const Level* level = levels;
    while (level + 1 < levels + setup->levels && sphere.bound > level->reach) ++level;
    const u32 row = cell_on_axis(sphere.centre[2], level->cells[2]) * level->cells[1] +
                    cell_on_axis(sphere.centre[1], level->cells[1]);
    return level->first_bucket + row * level->cells[0] + cell_on_axis(sphere.centre[0], level->cells[0]);
}

/// The squared distance of two positions on the torus, in grid units. It is never more than that in space.
SHARED_FUNCTION float squared_distance(const u32* a, const u32* b, const Setup* setup) {
    float sum = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const float gap = (float)(i32)(b[axis] - a[axis]) * setup->units_per_tick[axis];
        sum += gap * gap;
    }
    return sum;
}

/// The cells on one axis that a search must visit. They wrap.
typedef struct {
    u32 first, count;
} CellRange;

SHARED_FUNCTION CellRange cells_around(u32 position, float distance_in_ticks, u32 cells) {
    const i64 ticks = distance_in_ticks < 2147483648.0F ? (i64)distance_in_ticks + 1 : (i64)1 << 31;
    const i64 low = (position - ticks) * cells >> 32;
    const i64 high = (position + ticks) * cells >> 32;
    const bool is_all = high - low >= (i64)cells - 1;
    const CellRange range = {is_all ? 0 : (u32)(low < 0 ? low + cells : low),
                             is_all ? cells : (u32)(high - low + 1)};
    return range;
}

SHARED_FUNCTION u32 cell_in(CellRange range, u32 offset, u32 cells) {
    return range.first + offset - (range.first + offset < cells ? 0 : cells);
}

END_SHARED_CODE

#endif
