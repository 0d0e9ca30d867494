// Searches of the sorted hash grid around one body.
#ifndef TRIPTYCH_ASTEROIDS_SEARCH_H
#define TRIPTYCH_ASTEROIDS_SEARCH_H

#include "compute/asteroids/engine/collision/contact.h"
#include "compute/asteroids/engine/collision/trails.h"

BEGIN_SHARED_CODE(asteroids)

/// Lists both bodies of each contact for the first round.
#define SEARCH_WAKE 0U
/// Finds the body's most urgent contact.
#define SEARCH_CHOOSE 1U
/// Counts the bodies that it starts to pass through as collisions.
#define SEARCH_PASSING 2U
/// Only notes them as events.
#define SEARCH_PASSING_AGAIN 3U
/// Notes the overlapping pairs as events.
#define SEARCH_OVERLAPS 4U

typedef struct {
    u32 purpose;
    u32 index;
    u32 round;
    u32 pokes;    ///< those whose choice may depend on this body's path
    Piece piece;  ///< where and when it looks
    Choice best;
    Real obstacle;  ///< the rank of its first contact with a wall, or a body that is not much lighter
} Search;

// The cpu engine walks the grid with a Search of its own, whose `consider_run` takes vectors of bodies.
#if defined(__OPENCL_VERSION__) || defined(__CUDACC__)
#define WALK_FUNCTION SHARED_FUNCTION
typedef Search AnySearch;
#else
#define WALK_FUNCTION             \
    template <typename AnySearch> \
    SHARED_FUNCTION
#endif

SHARED_FUNCTION Search start_search(const Field* field, u32 purpose, u32 index, u32 round) {
    const Search search = {
        purpose, index, round, 0, {entry_at(field, index), 0, 1, {0, 0, 0}}, {NEVER, NOBODY, 0}, NEVER};
    return search;
}

SHARED_FUNCTION float share_of_step(Real rank, const Setup* setup) {
    return rank < setup->dt ? (float)(larger(rank, 0) / setup->dt) : 1;
}

SHARED_FUNCTION void note_obstacle(Search* search, Real rank) {
    search->obstacle = rank < search->obstacle ? rank : search->obstacle;
}

/// Writes it as far as there is room, and counts it if there is any.
SHARED_FUNCTION void note_event(const Field* field, u32 a, u32 b, Real time) {
    if (field->setup->event_capacity == 0) return;
    Real v[3];
    for (int axis = 0; axis < 3; ++axis)
        v[axis] = field->bodies[b].velocity[axis] - field->bodies[a].velocity[axis];
    const bool in_order = field->ids[a] < field->ids[b];
    const Event event = {time, sqrt(dot_3(v, v)), field->ids[in_order ? a : b], field->ids[in_order ? b : a]};
    const u32 at = ATOMIC_ADD(&field->counters[EVENT_COUNT], 1U);
    if (at < field->setup->event_capacity) field->events[at] = event;
}

/// Call it while the two still have their old velocities.
SHARED_FUNCTION void count_collision(const Field* field, u32 a, u32 b, Real time) {
    ATOMIC_ADD(field->collisions, 1U);
    note_event(field, a, b, time);
}

/// Many may pass through one body at once.
SHARED_FUNCTION void mark_passing(const Field* field, u32 index) {
    GLOBAL Mark* mark = &field->marks[field->ids[index]];
    ATOMIC_ADD(&mark->hits, 1U);
    ATOMIC_EXCHANGE(&mark->step, field->setup->step + 1);
}

/// Keeps the more urgent of two contacts. Of equal ones a wall goes first, and then the lower id.
SHARED_FUNCTION void prefer(const Field* field, Choice* best, Real rank, u32 other) {
    const u32 rival = best->partner;
    if (rank < best->rank ||
        (rank == best->rank && rival < FIRST_WALL && field->ids[other] < field->ids[rival])) {
        best->rank = rank;
        best->partner = other;
    }
}

/// The exact test of the searching body against another. Returns whether they have a contact in this step.
SHARED_FUNCTION bool examine(const Field* field, Search* search, u32 other) {
    const u32 index = search->index;
    const Body body = field->bodies[index];
    const Body other_body = field->bodies[other];
    if (search->purpose == SEARCH_OVERLAPS) {
        if (overlap(&body, &other_body, field->setup)) note_event(field, index, other, 0);
        return false;
    }

    const bool has_history = search->round != 0;
    const Real rank = contact_rank(&body, &other_body, has_history ? on_paths_since(field, index, other) : 0,
                                   has_history && have_just_met(field, index, other), field->setup);
    if (rank == NEVER) return false;

    if (search->purpose == SEARCH_WAKE) {
        wake(field, index);
        wake(field, other);
    } else if (search->purpose == SEARCH_CHOOSE) {
        // Suitors act without being chosen, and the last round counts every open contact.
        const bool is_light = is_much_lighter(other_body.mass, body.mass);
        if (search->pokes != 0 && (is_light || search->round == field->setup->max_rounds))
            poke(field, other, search->round);
        if (!is_light) note_obstacle(search, rank);
        prefer(field, &search->best, rank, other);
    } else if (rank > 0 && search->purpose == SEARCH_PASSING) {
        count_collision(field, index, other, rank);
        mark_passing(field, index);
        mark_passing(field, other);
    } else if (rank > 0) {
        note_event(field, index, other, rank);
    }
    return true;
}

/// Examines the bodies of those of the spheres `begin` .. `end - 1` that meet the search's.
SHARED_FUNCTION void consider_run(const Field* field, Search* search, u32 begin, u32 end, bool on_trails) {
    GLOBAL const u32* places = on_trails ? field->trails : field->places;
    GLOBAL const float* bounds = on_trails ? TRAIL_BOUNDS(field) : field->bounds;
    const u64 stride = on_trails ? field->setup->trail_capacity : field->setup->stride;
    for (u32 at = begin; at < end; ++at) {
        const u32 place[3] = {places[at], places[stride + at], places[2 * stride + at]};
        const float limit = search->piece.entry.bound + bounds[at];
        if (squared_distance(search->piece.entry.place, place, field->setup) > limit * limit) continue;
        if (on_trails &&
            (TRAIL_FROM(field)[at] > search->piece.until || TRAIL_UNTIL(field)[at] < search->piece.from))
            continue;
        const u32 other = on_trails ? TRAIL_OWNERS(field)[at] : at;
        if (other != search->index) examine(field, search, other);
    }
}

SHARED_FUNCTION void consider_body(const Field* field, Search* search, u32 other) {
    if (other != search->index) examine(field, search, other);
}

/// The cells on one axis that a search must visit. They wrap.
typedef struct {
    u32 first, count;
} CellRange;

SHARED_FUNCTION CellRange cells_around(u32 place, float distance_in_ticks, u32 cells) {
    const i64 ticks = distance_in_ticks < 2147483648.0F ? (i64)distance_in_ticks + 1 : (i64)1 << 31;
    const i64 low = (place - ticks) * cells >> 32;
    const i64 high = (place + ticks) * cells >> 32;
    const bool is_all = high - low >= (i64)cells - 1;
    const CellRange range = {is_all ? 0 : (u32)(low < 0 ? low + cells : low),
                             is_all ? cells : (u32)(high - low + 1)};
    return range;
}

SHARED_FUNCTION u32 cell_in(CellRange range, u32 offset, u32 cells) {
    return range.first + offset - (range.first + offset < cells ? 0 : cells);
}

/// Sorted spheres of bounded size: a level of the grid, or the trails.
typedef struct {
    GLOBAL const u32* starts;
    u32 count;  ///< of its spheres
    u32 cells[3];
    u32 folds[3];  ///< how often the torus is halved on each axis
    float reach;
    bool is_trails;
} Layer;

/// So many are quicker to test than to look up.
#define FEW_SPHERES 16U

SHARED_FUNCTION Layer layer_of_level(const Field* field, u32 index) {
    const Level level = field->levels[index];
    GLOBAL const u32* starts = field->starts + level.first_bucket;
    const u32 buckets = level.cells[0] * level.cells[1] * level.cells[2];
    const Layer layer = {starts,
                         starts[buckets] - starts[0],
                         {level.cells[0], level.cells[1], level.cells[2]},
                         {0, 0, 0},
                         field->counters[SWOLLEN_FLAG(index)] != 0 ? SWELLING * level.reach : level.reach,
                         false};
    return layer;
}

SHARED_FUNCTION Layer layer_of_trails(const Field* field) {
    GLOBAL const u32* cells = &field->counters[TRAIL_CELLS(0)];
    GLOBAL const u32* folds = &field->counters[TRAIL_FOLDS(0)];
    const Layer layer = {TRAIL_STARTS(field),
                         TRAIL_STARTS(field)[trail_cells(field)],
                         {cells[0], cells[1], cells[2]},
                         {folds[0], folds[1], folds[2]},
                         trail_reach(field),
                         true};
    return layer;
}

SHARED_FUNCTION void aim(Search* search, Piece piece, const Body* body, const Layer* layer) {
    (void)body;
    (void)layer;
    search->piece = piece;
}

SHARED_FUNCTION CellRange cells_near(const Piece* piece, const Layer* layer, const Setup* setup, int axis) {
    const float ticks = setup->ticks_per_unit[axis] * (float)(1U << layer->folds[axis]);
    return cells_around(piece->entry.place[axis] << layer->folds[axis],
                        (piece->entry.bound - piece->spare[axis] + layer->reach) * ticks, layer->cells[axis]);
}

/// Looks at every sphere of a layer, from index `from` on, that may meet the search's. Workers share the
/// rows.
WALK_FUNCTION void search_layer(const Field* field, AnySearch* search, const Layer* layer, u32 from,
                                Share share) {
    const u32 layer_start = layer->starts[0];
    const u32 layer_end = layer_start + layer->count;
    if (layer_end <= from || layer->count == 0) return;

    CellRange x = {0, 1};
    CellRange y = x;
    CellRange z = x;
    // With few spheres in the layer, or a huge one to look in, one run over all is cheaper than the rows.
    bool takes_all = share.stride == 1 && layer->count <= FEW_SPHERES;
    if (!takes_all) {
        x = cells_near(&search->piece, layer, field->setup, 0);
        y = cells_near(&search->piece, layer, field->setup, 1);
        z = cells_near(&search->piece, layer, field->setup, 2);
        takes_all = share.stride == 1 && y.count * z.count >= layer->count;
    }
    const u32 parts = !takes_all && x.first + x.count > layer->cells[0] ? 2 : 1;
    for (u32 part = 0; part < parts; ++part) {
        const u32 left = part == 0 ? x.first : 0;
        const u32 past = x.first + x.count - part * layer->cells[0];
        const u32 right = past < layer->cells[0] ? past : layer->cells[0];
        for (u32 k = 0; k < (takes_all ? 1 : z.count); ++k) {
            const u32 first_row = cell_in(z, k, layer->cells[2]) * layer->cells[1];
            const u32 own_row = share.stride == 1 ? 0 : (share.first + k * y.count) % share.stride;
            for (u32 j = own_row; j < (takes_all ? 1 : y.count); j += share.stride) {
                const u32 row = (first_row + cell_in(y, j, layer->cells[1])) * layer->cells[0];
                const u32 begin = takes_all ? layer_start : layer->starts[row + left];
                consider_run(field, search, begin > from ? begin : from,
                             takes_all ? layer_end : layer->starts[row + right], layer->is_trails);
            }
        }
    }
}

SHARED_FUNCTION bool has_bodies_from(const Field* field, u32 level) {
    return level < field->setup->levels &&
           field->starts[field->levels[level].first_bucket] != field->starts[field->setup->buckets];
}

/// Looks in the search's sphere. With `from` just past the body's own index, all bodies together meet each
/// pair once.
WALK_FUNCTION void search_grid(const Field* field, AnySearch* search, u32 from) {
    for (u32 level = 0; has_bodies_from(field, level); ++level) {
        const Layer layer = layer_of_level(field, level);
        search_layer(field, search, &layer, from, whole_job());
    }
}

/// Looks along the body's path from `time` to the horizon, in the first `levels` and in the trails if they
/// are laid. A path that crosses many cells is taken in pieces, since one sphere around it would hold the
/// cube of their number. So a body may be examined more than once.
WALK_FUNCTION void search_path(const Field* field, AnySearch* search, const Body* body, Real time, u32 levels,
                               Share share) {
    const Setup* setup = field->setup;
    const Piece whole = piece_of_path(body, time, 0, 1, setup);
    const float radius = (float)(body->radius * setup->inverse_unit);
    for (u32 turn = field->counters[TRAIL_SCALE] != 0 ? 0 : 1;
         turn == 0 || (turn <= levels && has_bodies_from(field, turn - 1)); ++turn) {
        const Layer layer = turn == 0 ? layer_of_trails(field) : layer_of_level(field, turn - 1);
        const float length = whole.entry.bound - radius;
        const float stride = radius + 2 * layer.reach;
        const u32 pieces =
            length > stride && 8 * length < stride * (float)setup->bodies ? (u32)(length / stride) + 1 : 1;
        const Share of_pieces = 8 * pieces >= share.stride ? share : whole_job();
        const Share of_rows = 8 * pieces >= share.stride ? whole_job() : share;
        for (u32 piece = of_pieces.first; piece < pieces; piece += of_pieces.stride) {
            aim(search, pieces == 1 ? whole : piece_of_path(body, time, piece, pieces, setup), body, &layer);
            search_layer(field, search, &layer, 0, of_rows);
        }
    }
}

/// Looks at all bodies that the body may meet from `since` on.
WALK_FUNCTION void look_around(const Field* field, AnySearch* search, const Body* body, Real since,
                               Share share) {
    search_path(field, search, body, since, field->setup->levels, share);
    const bool has_trails = field->counters[TRAIL_SCALE] != 0;
    const u32 cells = has_trails ? trail_cells(field) : 0;
    GLOBAL const u32* unsorted = has_trails ? TRAIL_OWNERS(field) : STRAY_LIST(field);
    const u32 end = has_trails ? TRAIL_STARTS(field)[cells + 1] : field->counters[STRAY_COUNT];
    for (u32 i = share.first + (has_trails ? TRAIL_STARTS(field)[cells] : 0); i < end; i += share.stride)
        consider_body(field, search, unsorted[i]);
}

END_SHARED_CODE

#endif
