// Where a body lies in the hash grid.
#ifndef TRIPTYCH_ASTEROIDS_GRID_H
#define TRIPTYCH_ASTEROIDS_GRID_H

#include "compute/asteroids/engine/dynamics/motion.h"

BEGIN_SHARED_CODE(asteroids)

/// A length in grid units, rounded up past every error of places and of the float tests on them.
SHARED_FUNCTION float generous_bound(Real length, const Setup* setup) {
    const float ticks = setup->units_per_tick[0] + setup->units_per_tick[1] + setup->units_per_tick[2];
    const Real units = length * 1.00001F * setup->inverse_unit;
    return (float)(units < 1e18F ? units : 1e18F) + 4 * ticks;
}

/// The sphere around a body's path between two times.
SHARED_FUNCTION Entry sphere_around(const Body* body, Real from, Real until, const Setup* setup) {
    Entry entry;
    Real length = body->radius + speed_of(body) * (0.5F * (until - from) + ROUNDING * until);
    for (int axis = 0; axis < 3; ++axis) {
        const Coordinate middle =
            shifted(body->position[axis], body->velocity[axis] * (0.5F * (from + until)), setup);
        entry.place[axis] = place_on_axis(middle, setup, axis);
        length += rounding_at(middle, setup, axis);
    }
    entry.bound = generous_bound(length, setup);
    return entry;
}

SHARED_FUNCTION u32 cell_on_axis(u32 place, u32 cells) {
    return (u32)((u64)place * cells >> 32);
}

/// Bodies that are gone go past the last bucket, where no search looks.
SHARED_FUNCTION u32 bucket_of(const Body* body, Entry entry, const Setup* setup, GLOBAL const Level* levels) {
    if (is_gone(body)) return setup->buckets;
    GLOBAL const Level* level = levels;
    while (level + 1 < levels + setup->levels && entry.bound > level->reach) ++level;
    const u32 row = cell_on_axis(entry.place[2], level->cells[2]) * level->cells[1] +
                    cell_on_axis(entry.place[1], level->cells[1]);
    return level->first_bucket + row * level->cells[0] + cell_on_axis(entry.place[0], level->cells[0]);
}

/// The squared distance of two places on the torus, in grid units. It is never more than that in space.
SHARED_FUNCTION float squared_distance(const u32* a, const u32* b, const Setup* setup) {
    float sum = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const float gap = (float)(i32)(b[axis] - a[axis]) * setup->units_per_tick[axis];
        sum += gap * gap;
    }
    return sum;
}

END_SHARED_CODE

#endif
