// The broad phase for bodies that have left the grid. A bounce may grow a body's bounding sphere past the
// reach of its level. Up to MAX_INFLATION times that reach, the level is flagged as inflated and searched
// more widely. Beyond it the body goes on the overflow list, and its sphere in the grid shrinks to a point.
//
// A bullet may send thousands of bodies there. So before a round their paths are cut into segments, which are
// sorted into a small grid of their own. That segment grid has a single level, and is the main grid's torus
// folded onto itself until it has about as many cells as there are segments.
#ifndef TRIPTYCH_ASTEROIDS_BROAD_PHASE_OVERFLOW_H
#define TRIPTYCH_ASTEROIDS_BROAD_PHASE_OVERFLOW_H

#include "compute/asteroids/engine/collision/step_buffers.h"

BEGIN_SHARED_CODE(asteroids)

/// A column of the table of segments. The first three hold the centres of their bounding spheres.
#define SEGMENT_COLUMN(buffers, column) \
    ((buffers)->segments + (u64)(column) * (buffers)->setup->segment_capacity)
#define SEGMENT_BOUNDS(buffers) ((GLOBAL float*)SEGMENT_COLUMN(buffers, 3))
/// When the body enters and leaves the segment, as fractions of the horizon.
#define SEGMENT_FROM(buffers) ((GLOBAL float*)SEGMENT_COLUMN(buffers, 4))
#define SEGMENT_UNTIL(buffers) ((GLOBAL float*)SEGMENT_COLUMN(buffers, 5))
/// The index of the body whose path the segment is part of.
#define SEGMENT_OWNERS(buffers) SEGMENT_COLUMN(buffers, 6)
/// The first segment of each cell; then that of the segments too wide for cells, which every search looks at;
/// and then the end.
#define SEGMENT_STARTS(buffers) SEGMENT_COLUMN(buffers, 7)
#define SEGMENT_COUNTS(buffers) (SEGMENT_STARTS(buffers) + (buffers)->setup->segment_capacity / 2)
#define SEGMENT_COLUMNS 8U

/// A part of a body's path.
typedef struct {
    BoundingSphere sphere;
    float from, until;  ///< fractions of the horizon, rounded outwards
    float spare[3];     ///< by how much the sphere is wider than the segment on each axis
} PathSegment;

/// One of `segment_count` equal parts of a body's path from `since` to the horizon.
SHARED_FUNCTION PathSegment segment_of_path(const Body* body, Real since, u32 number, u32 segment_count,
                                            const Setup* setup) {
    const Real duration = (setup->horizon - since) / (Real)segment_count;
    const Real from = since + duration * (Real)number;
    const Real until = number + 1 == segment_count ? setup->horizon : since + duration * (Real)(number + 1);
    PathSegment segment = {sphere_around(body, from, until, setup),
                           (float)(from / setup->horizon) - SEGMENT_TIME_MARGIN,
                           (float)(until / setup->horizon) + SEGMENT_TIME_MARGIN,
                           {0, 0, 0}};
    const Real speed = speed_of(body);
    for (int axis = 0; axis < 3 && segment.sphere.bound < 1e6F && !is_sheared(setup); ++axis)
        segment.spare[axis] = (float)((speed - fabs(body->velocity[axis])) *
                                      (SPARE_FRACTION * (until - from)) * setup->inverse_unit);
    return segment;
}

/// Whether the segment grid pays for so many searches. With few, it is cheaper that each tests the whole
/// overflow list.
SHARED_FUNCTION bool wants_segment_grid(const StepBuffers* buffers, u32 searches) {
    return buffers->counters[OVERFLOW_COUNT] != 0 && searches > 24;
}

SHARED_FUNCTION float segment_reach(const StepBuffers* buffers) {
    return SEGMENT_BODY_RADIUS + SEGMENT_HALF_LENGTH * (float)buffers->counters[SEGMENT_SCALE];
}

SHARED_FUNCTION u32 segment_cells(const StepBuffers* buffers) {
    return buffers->counters[SEGMENT_CELLS(0)] * buffers->counters[SEGMENT_CELLS(1)] *
           buffers->counters[SEGMENT_CELLS(2)];
}

/// How many of the shortest segments an overflowed body's path takes. A path that is too wide or too long
/// stays in one piece.
SHARED_FUNCTION u32 shortest_segments(const StepBuffers* buffers, u32 index) {
    const Setup* setup = buffers->setup;
    const Body body = buffers->bodies[index];
    const Real wanted = length_on_grid(&body, buffers->histories[index].since, setup->horizon, setup) *
                        setup->inverse_unit / (2 * SEGMENT_HALF_LENGTH);
    const u32 most = 0x80000000U / buffers->counters[OVERFLOW_COUNT];  // so that their sum fits
    const bool fits =
        body.radius * setup->inverse_unit < SEGMENT_BODY_RADIUS && wanted < 16384 && wanted < (Real)most;
    return fits && wanted > 0 ? (u32)wanted + 1 : 1;
}

/// Adds up the overflowed paths in OVERFLOW_LENGTH, which must start at 0. It is the first pass of building
/// the segment grid.
SHARED_FUNCTION void measure_overflow(const StepBuffers* buffers, WorkSlice slice) {
    u32 length = 0;
    for (u32 i = slice.first; i < buffers->counters[OVERFLOW_COUNT]; i += slice.stride)
        length += shortest_segments(buffers, OVERFLOW_LIST(buffers)[i]);
    ATOMIC_ADD(&buffers->counters[OVERFLOW_LENGTH], length);
}

/// Chooses the segments' length and the grid's cells, on one worker. It aims at two segments for a body, of
/// up to six cells each; they are longer only if they would not fit.
SHARED_FUNCTION void plan_segment_grid(const StepBuffers* buffers) {
    const Setup* setup = buffers->setup;
    const u32 overflowed = buffers->counters[OVERFLOW_COUNT];
    const u32 length = buffers->counters[OVERFLOW_LENGTH];
    const u32 fitting = length / (setup->segment_capacity - overflowed);
    const u32 quickest = length < 10 * overflowed ? length / (2 * overflowed) : 5;
    const u32 scale = 1 + (fitting > quickest ? fitting : quickest);
    const u32 segment_count = length / scale;
    buffers->counters[SEGMENT_SCALE] = scale;
    GLOBAL u32* cells = &buffers->counters[SEGMENT_CELLS(0)];
    for (u32 axis = 0; axis < 3; ++axis) {
        const float across = setup->units_per_tick[axis] * 0x1p32F / segment_reach(buffers);
        cells[axis] = across < 2 ? 1 : (across < 0x1p20F ? (u32)across : 1U << 20);
        buffers->counters[SEGMENT_FOLDS(axis)] = 0;
    }
    const u32 most_cells =
        segment_count + 4 < setup->segment_capacity / 2 ? segment_count + 1 : setup->segment_capacity / 2 - 2;
    while ((u64)cells[0] * cells[1] * cells[2] > most_cells) {
        const u32 wider = cells[1] > cells[0] ? 1 : 0;
        const u32 widest = cells[2] > cells[wider] ? 2 : wider;
        cells[widest] /= 2;
        buffers->counters[SEGMENT_FOLDS(widest)] += 1;
    }
}

SHARED_FUNCTION u32 segment_bucket(const StepBuffers* buffers, BoundingSphere sphere) {
    if (sphere.bound > segment_reach(buffers)) return segment_cells(buffers);
    u32 bucket = 0;
    for (u32 axis = 3; axis-- != 0;) {
        const u32 cells = buffers->counters[SEGMENT_CELLS(axis)];
        bucket = bucket * cells +
                 cell_on_axis(sphere.centre[axis] << buffers->counters[SEGMENT_FOLDS(axis)], cells);
    }
    return bucket;
}

/// Counts the segments into their buckets, and with `stores` puts them there. The counts must be 0.
SHARED_FUNCTION void sort_segments(const StepBuffers* buffers, WorkSlice slice, bool stores) {
    for (u32 i = slice.first; i < buffers->counters[OVERFLOW_COUNT]; i += slice.stride) {
        const u32 index = OVERFLOW_LIST(buffers)[i];
        const Body body = buffers->bodies[index];
        const u32 segment_count =
            (shortest_segments(buffers, index) - 1) / buffers->counters[SEGMENT_SCALE] + 1;
        for (u32 number = 0; number < segment_count; ++number) {
            const PathSegment segment = segment_of_path(&body, buffers->histories[index].since, number,
                                                        segment_count, buffers->setup);
            const u32 bucket = segment_bucket(buffers, segment.sphere);
            const u32 in_bucket = ATOMIC_ADD(&SEGMENT_COUNTS(buffers)[bucket], 1U);
            if (!stores) continue;
            const u32 destination = SEGMENT_STARTS(buffers)[bucket] + in_bucket;
            for (u32 axis = 0; axis < 3; ++axis)
                SEGMENT_COLUMN(buffers, axis)[destination] = segment.sphere.centre[axis];
            SEGMENT_BOUNDS(buffers)[destination] = segment.sphere.bound;
            SEGMENT_FROM(buffers)[destination] = segment.from;
            SEGMENT_UNTIL(buffers)[destination] = segment.until;
            SEGMENT_OWNERS(buffers)[destination] = index;
        }
    }
}

END_SHARED_CODE

#endif
