// The broad phase: it walks the sorted hash grid around one body's path, and hands each body whose bounding
// sphere it meets to the narrow phase. It may hand over too many, but never too few. The engines sort the
// grid (cpu/cpu_buffers.hpp, gpu/sorting.h).
#ifndef TRIPTYCH_ASTEROIDS_BROAD_PHASE_H
#define TRIPTYCH_ASTEROIDS_BROAD_PHASE_H

#include "compute/asteroids/engine/collision/narrow_phase.h"

BEGIN_SHARED_CODE(asteroids)

// The cpu engine walks the grid with a Search of its own, whose `consider_run` takes vectors of bodies.
#if defined(__OPENCL_VERSION__) || defined(__CUDACC__)
#define WALK_FUNCTION SHARED_FUNCTION
typedef Search AnySearch;
#else
#define WALK_FUNCTION             \
    template <typename AnySearch> \
    SHARED_FUNCTION
#endif

/// Hands to the narrow phase the bodies of those spheres `begin` .. `end - 1` that meet the search's.
SHARED_FUNCTION void consider_run(const StepBuffers* buffers, Search* search, u32 begin, u32 end,
                                  bool in_segment_grid) {
    GLOBAL const u32* centres = in_segment_grid ? buffers->segments : buffers->centres;
    GLOBAL const float* bounds = in_segment_grid ? SEGMENT_BOUNDS(buffers) : buffers->bounds;
    const u64 stride = in_segment_grid ? buffers->setup->segment_capacity : buffers->setup->stride;
    for (u32 at = begin; at < end; ++at) {
        const u32 centre[3] = {centres[at], centres[stride + at], centres[2 * stride + at]};
        const float limit = search->segment.sphere.bound + bounds[at];
        if (squared_distance(search->segment.sphere.centre, centre, buffers->setup) > limit * limit) continue;
        if (in_segment_grid && (SEGMENT_FROM(buffers)[at] > search->segment.until ||
                                SEGMENT_UNTIL(buffers)[at] < search->segment.from))
            continue;
        const u32 other = in_segment_grid ? SEGMENT_OWNERS(buffers)[at] : at;
        if (other != search->index) examine_pair(buffers, search, other);
    }
}

SHARED_FUNCTION void consider_body(const StepBuffers* buffers, Search* search, u32 other) {
    if (other != search->index) examine_pair(buffers, search, other);
}

/// Sorted spheres of bounded size: a level of the grid, or the segment grid.
typedef struct {
    GLOBAL const u32* starts;
    u32 count;  ///< the number of spheres
    u32 cells[3];
    u32 folds[3];  ///< how often the torus is halved on each axis
    float reach;
    bool is_segment_grid;
} Layer;

/// Up to this many spheres are quicker to test than to look up.
#define FEW_SPHERES 16U

SHARED_FUNCTION Layer layer_of_level(const StepBuffers* buffers, u32 index) {
    const Level level = buffers->levels[index];
    GLOBAL const u32* starts = buffers->starts + level.first_bucket;
    const u32 buckets = level.cells[0] * level.cells[1] * level.cells[2];
    const Layer layer = {
        starts,
        starts[buckets] - starts[0],
        {level.cells[0], level.cells[1], level.cells[2]},
        {0, 0, 0},
        buffers->counters[INFLATED_FLAG(index)] != 0 ? MAX_INFLATION * level.reach : level.reach,
        false};
    return layer;
}

SHARED_FUNCTION Layer layer_of_segments(const StepBuffers* buffers) {
    GLOBAL const u32* cells = &buffers->counters[SEGMENT_CELLS(0)];
    GLOBAL const u32* folds = &buffers->counters[SEGMENT_FOLDS(0)];
    const Layer layer = {SEGMENT_STARTS(buffers),        SEGMENT_STARTS(buffers)[segment_cells(buffers)],
                         {cells[0], cells[1], cells[2]}, {folds[0], folds[1], folds[2]},
                         segment_reach(buffers),         true};
    return layer;
}

/// Points the search at a segment of its body's path. The cpu engine's overload also uses the body and the
/// layer.
SHARED_FUNCTION void set_segment(Search* search, PathSegment segment, const Body* body, const Layer* layer) {
    (void)body;
    (void)layer;
    search->segment = segment;
}

SHARED_FUNCTION CellRange cells_near(const PathSegment* segment, const Layer* layer, const Setup* setup,
                                     int axis) {
    const float ticks = setup->ticks_per_unit[axis] * (float)(1U << layer->folds[axis]);
    return cells_around(segment->sphere.centre[axis] << layer->folds[axis],
                        (segment->sphere.bound - segment->spare[axis] + layer->reach) * ticks,
                        layer->cells[axis]);
}

/// Looks at every sphere of a layer, from index `from` on, that may meet the search's. `slice` divides the
/// rows among workers.
WALK_FUNCTION void search_layer(const StepBuffers* buffers, AnySearch* search, const Layer* layer, u32 from,
                                WorkSlice slice) {
    const u32 layer_start = layer->starts[0];
    const u32 layer_end = layer_start + layer->count;
    if (layer_end <= from || layer->count == 0) return;

    CellRange x = {0, 1};
    CellRange y = x;
    CellRange z = x;
    // With few spheres in the layer, or a huge one to look in, one run over all is cheaper than the rows.
    bool takes_all = slice.stride == 1 && layer->count <= FEW_SPHERES;
    if (!takes_all) {
        x = cells_near(&search->segment, layer, buffers->setup, 0);
        y = cells_near(&search->segment, layer, buffers->setup, 1);
        z = cells_near(&search->segment, layer, buffers->setup, 2);
        takes_all = slice.stride == 1 && y.count * z.count >= layer->count;
    }
    const u32 parts = !takes_all && x.first + x.count > layer->cells[0] ? 2 : 1;
    for (u32 part = 0; part < parts; ++part) {
        const u32 left = part == 0 ? x.first : 0;
        const u32 past = x.first + x.count - part * layer->cells[0];
        const u32 right = past < layer->cells[0] ? past : layer->cells[0];
        for (u32 k = 0; k < (takes_all ? 1 : z.count); ++k) {
            const u32 first_row = cell_in(z, k, layer->cells[2]) * layer->cells[1];
            const u32 own_row = slice.stride == 1 ? 0 : (slice.first + k * y.count) % slice.stride;
            for (u32 j = own_row; j < (takes_all ? 1 : y.count); j += slice.stride) {
                const u32 row = (first_row + cell_in(y, j, layer->cells[1])) * layer->cells[0];
                const u32 begin = takes_all ? layer_start : layer->starts[row + left];
                consider_run(buffers, search, begin > from ? begin : from,
                             takes_all ? layer_end : layer->starts[row + right], layer->is_segment_grid);
            }
        }
    }
}

SHARED_FUNCTION bool has_bodies_from(const StepBuffers* buffers, u32 level) {
    return level < buffers->setup->levels &&
           buffers->starts[buffers->levels[level].first_bucket] != buffers->starts[buffers->setup->buckets];
}

/// Looks in the search's sphere on every level. With `from` just past the body's own index, all bodies
/// together meet each pair once.
WALK_FUNCTION void search_grid(const StepBuffers* buffers, AnySearch* search, u32 from) {
    for (u32 level = 0; has_bodies_from(buffers, level); ++level) {
        const Layer layer = layer_of_level(buffers, level);
        search_layer(buffers, search, &layer, from, all_work());
    }
}

/// Looks along the body's path from `time` to the horizon, in the first `levels` and in the segment grid if
/// that is built. A path that crosses many cells is taken in segments, since one sphere around it would hold
/// the cube of their number. So a body may be examined more than once.
WALK_FUNCTION void search_path(const StepBuffers* buffers, AnySearch* search, const Body* body, Real time,
                               u32 levels, WorkSlice slice) {
    const Setup* setup = buffers->setup;
    const PathSegment path = segment_of_path(body, time, 0, 1, setup);
    const float radius = (float)(body->radius * setup->inverse_unit);
    for (u32 pass = buffers->counters[SEGMENT_SCALE] != 0 ? 0 : 1;
         pass == 0 || (pass <= levels && has_bodies_from(buffers, pass - 1)); ++pass) {
        const Layer layer = pass == 0 ? layer_of_segments(buffers) : layer_of_level(buffers, pass - 1);
        const float length = path.sphere.bound - radius;
        const float stride = radius + 2 * layer.reach;
        const u32 segment_count =
            length > stride && 8 * length < stride * (float)setup->bodies ? (u32)(length / stride) + 1 : 1;
        const WorkSlice of_segments = 8 * segment_count >= slice.stride ? slice : all_work();
        const WorkSlice of_rows = 8 * segment_count >= slice.stride ? all_work() : slice;
        for (u32 segment = of_segments.first; segment < segment_count; segment += of_segments.stride) {
            set_segment(
                search,
                segment_count == 1 ? path : segment_of_path(body, time, segment, segment_count, setup), body,
                &layer);
            search_layer(buffers, search, &layer, 0, of_rows);
        }
    }
}

/// Looks at all bodies that the body may meet from `since` on, those on the overflow list too.
WALK_FUNCTION void search_neighbours(const StepBuffers* buffers, AnySearch* search, const Body* body,
                                     Real since, WorkSlice slice) {
    search_path(buffers, search, body, since, buffers->setup->levels, slice);
    const bool has_segment_grid = buffers->counters[SEGMENT_SCALE] != 0;
    const u32 cells = has_segment_grid ? segment_cells(buffers) : 0;
    GLOBAL const u32* unsorted = has_segment_grid ? SEGMENT_OWNERS(buffers) : OVERFLOW_LIST(buffers);
    const u32 end = has_segment_grid ? SEGMENT_STARTS(buffers)[cells + 1] : buffers->counters[OVERFLOW_COUNT];
    for (u32 i = slice.first + (has_segment_grid ? SEGMENT_STARTS(buffers)[cells] : 0); i < end;
         i += slice.stride)
        consider_body(buffers, search, unsorted[i]);
}

END_SHARED_CODE

#endif
