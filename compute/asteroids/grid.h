// Where a body lies in the hash grid.
#ifndef TRIPTYCH_ASTEROIDS_GRID_H
#define TRIPTYCH_ASTEROIDS_GRID_H

#include "compute/asteroids/motion.h"

BEGIN_SHARED_CODE(asteroids)

/// The fraction of a period, rounded down also below the origin, in ticks.
SHARED_FUNCTION u32 place_on_axis(double coordinate, const Setup* setup, int axis) {
    const double periods = (coordinate - setup->origin[axis]) * setup->inverse_period[axis];
    const double fraction = periods - floor(periods);
    return fraction < 1 ? (u32)(fraction * 4294967296.0) : 0xFFFFFFFFU;
}

/// A length in grid units, rounded up past every error of places and of the float tests on them. `spread` is
/// the magnitude of the coordinates involved.
SHARED_FUNCTION float generous_bound(double length, double spread, const Setup* setup) {
    const float ticks = setup->units_per_tick[0] + setup->units_per_tick[1] + setup->units_per_tick[2];
    const double units = (length * 1.00001 + spread * 1e-15) * setup->inverse_unit;
    return (float)(units < 1e18 ? units : 1e18) + 2 * ticks;
}

SHARED_FUNCTION Entry entry_of(const Body* body, const Setup* setup) {
    Entry entry;
    double spread = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const double middle = body->position[axis] + body->velocity[axis] * (0.5 * setup->dt);
        entry.place[axis] = place_on_axis(middle, setup, axis);
        spread += fabs(middle) + fabs(setup->origin[axis]);
    }
    entry.bound = generous_bound(
        body->radius + sqrt(dot_3(body->velocity, body->velocity)) * (0.5 * setup->dt), spread, setup);
    return entry;
}

SHARED_FUNCTION u32 cell_on_axis(u32 place, u32 cells) {
    return (u32)((u64)place * cells >> 32);
}

SHARED_FUNCTION u32 bucket_of(Entry entry, const Setup* setup, GLOBAL const Level* levels) {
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

/// The finest level's cell that holds the body's centre.
SHARED_FUNCTION GridCell grid_cell_of(const Body* body, const Setup* setup) {
    GridCell cell;
    for (int axis = 0; axis < 3; ++axis) {
        const double position = floor((body->position[axis] - setup->origin[axis]) / setup->cell_size[axis]);
        cell.position[axis] = fabs(position) < 4e18 ? (i64)position : 0;
        const i64 rest = cell.position[axis] % (i64)setup->cells[axis];
        cell.wrapped[axis] = (u32)(rest < 0 ? rest + setup->cells[axis] : rest);
    }
    cell.index = (cell.wrapped[2] * setup->cells[1] + cell.wrapped[1]) * setup->cells[0] + cell.wrapped[0];
    return cell;
}

SHARED_FUNCTION Sprite sprite_of(const Body* body, u32 id, const Setup* setup, const Anchor* anchor) {
    const GridCell cell = grid_cell_of(body, setup);
    Sprite sprite;
    for (int axis = 0; axis < 3; ++axis) {
        const double corner = setup->origin[axis] + (double)cell.position[axis] * setup->cell_size[axis];
        sprite.position[axis] = (float)(body->position[axis] - anchor->position[axis]);
        sprite.cell_corner[axis] = (float)(corner - anchor->position[axis]);
    }
    sprite.radius = (float)body->radius;
    sprite.speed = (float)sqrt(dot_3(body->velocity, body->velocity));
    sprite.id = id;
    sprite.hash_index = cell.index;
    return sprite;
}

SHARED_FUNCTION double kinetic_energy(const Body* body) {
    return 0.5 * body->mass * dot_3(body->velocity, body->velocity);
}

END_SHARED_CODE

#endif
