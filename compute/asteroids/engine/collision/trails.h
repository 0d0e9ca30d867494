// A bullet may send thousands of bodies far out of their spheres. So before a round the paths of these strays
// are cut into pieces, their trails, which are sorted into a small grid of their own. It has a single level,
// and is the field's torus folded onto itself until it has about as many cells as there are pieces.
#ifndef TRIPTYCH_ASTEROIDS_TRAILS_H
#define TRIPTYCH_ASTEROIDS_TRAILS_H

#include "compute/asteroids/engine/collision/field.h"

BEGIN_SHARED_CODE(asteroids)

/// The columns of the pieces: three of places, and then these.
#define TRAIL_COLUMN(field, column) ((field)->trails + (u64)(column) * (field)->setup->trail_capacity)
#define TRAIL_BOUNDS(field) ((GLOBAL float*)TRAIL_COLUMN(field, 3))
/// When the body enters and leaves the piece, as shares of the horizon.
#define TRAIL_FROM(field) ((GLOBAL float*)TRAIL_COLUMN(field, 4))
#define TRAIL_UNTIL(field) ((GLOBAL float*)TRAIL_COLUMN(field, 5))
#define TRAIL_OWNERS(field) TRAIL_COLUMN(field, 6)
/// For each cell; then for the pieces that are too wide for cells, which every search looks at; and the end.
#define TRAIL_STARTS(field) TRAIL_COLUMN(field, 7)
#define TRAIL_COUNTS(field) (TRAIL_STARTS(field) + (field)->setup->trail_capacity / 2)
#define TRAIL_COLUMNS 8U

/// In grid units: half the length of the shortest piece, and the radius that the cells leave room for.
#define TRAIL_STRETCH 0.5F
#define TRAIL_RADIUS 0.625F

/// A part of a body's path.
typedef struct {
    Entry entry;
    float from, until;  ///< shares of the horizon, rounded outwards
    float spare[3];     ///< by which the sphere is wider than the piece on each axis
} Piece;

SHARED_FUNCTION Piece piece_of_path(const Body* body, Real since, u32 piece, u32 pieces, const Setup* setup) {
    const Real duration = (setup->horizon - since) / (Real)pieces;
    const Real from = since + duration * (Real)piece;
    const Real until = piece + 1 == pieces ? setup->horizon : since + duration * (Real)(piece + 1);
    Piece made = {sphere_around(body, from, until, setup),
                  (float)(from / setup->horizon) - 1e-6F,
                  (float)(until / setup->horizon) + 1e-6F,
                  {0, 0, 0}};
    const Real speed = speed_of(body);
    for (int axis = 0; axis < 3 && made.entry.bound < 1e6F; ++axis)
        made.spare[axis] =
            (float)((speed - fabs(body->velocity[axis])) * (0.499F * (until - from)) * setup->inverse_unit);
    return made;
}

/// With few searches to come, it is cheaper that each tests every stray.
SHARED_FUNCTION bool wants_trails(const Field* field, u32 searches) {
    return field->counters[STRAY_COUNT] != 0 && searches > 24;
}

SHARED_FUNCTION float trail_reach(const Field* field) {
    return TRAIL_RADIUS + TRAIL_STRETCH * (float)field->counters[TRAIL_SCALE];
}

SHARED_FUNCTION u32 trail_cells(const Field* field) {
    return field->counters[TRAIL_CELLS(0)] * field->counters[TRAIL_CELLS(1)] *
           field->counters[TRAIL_CELLS(2)];
}

/// How many of the shortest pieces a stray's path takes. One that is too wide or too long stays whole.
SHARED_FUNCTION u32 shortest_pieces(const Field* field, u32 index) {
    const Setup* setup = field->setup;
    const Body body = field->bodies[index];
    const Real wanted = speed_of(&body) * (setup->horizon - field->tracks[index].since) *
                        setup->inverse_unit / (2 * TRAIL_STRETCH);
    const u32 most = 0x80000000U / field->counters[STRAY_COUNT];  // so that their sum fits
    const bool fits =
        body.radius * setup->inverse_unit < TRAIL_RADIUS && wanted < 16384 && wanted < (Real)most;
    return fits && wanted > 0 ? (u32)wanted + 1 : 1;
}

/// The first of four passes. TRAIL_LENGTH must be 0.
SHARED_FUNCTION void measure_trails(const Field* field, Share share) {
    u32 length = 0;
    for (u32 i = share.first; i < field->counters[STRAY_COUNT]; i += share.stride)
        length += shortest_pieces(field, STRAY_LIST(field)[i]);
    ATOMIC_ADD(&field->counters[TRAIL_LENGTH], length);
}

/// For one worker. It aims at two pieces for a stray, of up to six cells; longer only if they would not fit.
SHARED_FUNCTION void plan_trails(const Field* field) {
    const Setup* setup = field->setup;
    const u32 strays = field->counters[STRAY_COUNT];
    const u32 length = field->counters[TRAIL_LENGTH];
    const u32 fitting = length / (setup->trail_capacity - strays);
    const u32 quickest = length < 10 * strays ? length / (2 * strays) : 5;
    const u32 scale = 1 + (fitting > quickest ? fitting : quickest);
    const u32 pieces = length / scale;
    field->counters[TRAIL_SCALE] = scale;
    GLOBAL u32* cells = &field->counters[TRAIL_CELLS(0)];
    for (u32 axis = 0; axis < 3; ++axis) {
        const float across = setup->units_per_tick[axis] * 0x1p32F / trail_reach(field);
        cells[axis] = across < 2 ? 1 : (across < 0x1p20F ? (u32)across : 1U << 20);
        field->counters[TRAIL_FOLDS(axis)] = 0;
    }
    const u32 most_cells =
        pieces + 4 < setup->trail_capacity / 2 ? pieces + 1 : setup->trail_capacity / 2 - 2;
    while ((u64)cells[0] * cells[1] * cells[2] > most_cells) {
        const u32 wider = cells[1] > cells[0] ? 1 : 0;
        const u32 widest = cells[2] > cells[wider] ? 2 : wider;
        cells[widest] /= 2;
        field->counters[TRAIL_FOLDS(widest)] += 1;
    }
}

SHARED_FUNCTION u32 trail_bucket(const Field* field, Entry entry) {
    if (entry.bound > trail_reach(field)) return trail_cells(field);
    u32 bucket = 0;
    for (u32 axis = 3; axis-- != 0;) {
        const u32 cells = field->counters[TRAIL_CELLS(axis)];
        bucket =
            bucket * cells + cell_on_axis(entry.place[axis] << field->counters[TRAIL_FOLDS(axis)], cells);
    }
    return bucket;
}

/// Counts the pieces into their buckets, and with `stores` puts them there. The counts must be 0.
SHARED_FUNCTION void sort_trails(const Field* field, Share share, bool stores) {
    for (u32 i = share.first; i < field->counters[STRAY_COUNT]; i += share.stride) {
        const u32 index = STRAY_LIST(field)[i];
        const Body body = field->bodies[index];
        const u32 pieces = (shortest_pieces(field, index) - 1) / field->counters[TRAIL_SCALE] + 1;
        for (u32 number = 0; number < pieces; ++number) {
            const Piece piece =
                piece_of_path(&body, field->tracks[index].since, number, pieces, field->setup);
            const u32 bucket = trail_bucket(field, piece.entry);
            const u32 rank = ATOMIC_ADD(&TRAIL_COUNTS(field)[bucket], 1U);
            if (!stores) continue;
            const u32 seat = TRAIL_STARTS(field)[bucket] + rank;
            for (u32 axis = 0; axis < 3; ++axis) TRAIL_COLUMN(field, axis)[seat] = piece.entry.place[axis];
            TRAIL_BOUNDS(field)[seat] = piece.entry.bound;
            TRAIL_FROM(field)[seat] = piece.from;
            TRAIL_UNTIL(field)[seat] = piece.until;
            TRAIL_OWNERS(field)[seat] = index;
        }
    }
}

END_SHARED_CODE

#endif
