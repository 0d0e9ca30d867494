// Searches of the sorted hash grid around one body.
#ifndef TRIPTYCH_ASTEROIDS_SEARCH_H
#define TRIPTYCH_ASTEROIDS_SEARCH_H

#include "compute/asteroids/contact.h"
#include "compute/asteroids/grid.h"

BEGIN_SHARED_CODE(asteroids)

/// The bodies in bucket order, and all that a step keeps beside them. The order within a bucket is arbitrary,
/// and no result depends on it: ties go by id.
typedef struct {
    const Setup* setup;
    GLOBAL const Level* levels;
    GLOBAL const u32* starts;  ///< each bucket's first body, and after the last bucket the first that is gone
    GLOBAL Body* bodies;
    GLOBAL const u32* ids;
    GLOBAL const u32* places;  ///< a column for each axis
    GLOBAL float* bounds;
    GLOBAL Track* tracks;
    GLOBAL Choice* choices;
    GLOBAL u32* lists;  ///< the columns below
    GLOBAL u32* counters;
    GLOBAL Mark* marks;  ///< by id
    GLOBAL Event* events;
} Field;

/// Bodies that must choose in a round; even and odd rounds take turns.
#define AWAKE_LIST(field, round) ((field)->lists + (u64)((round) & 1U) * (field)->setup->stride)
/// Sleeping bodies that an awake one has a contact with.
#define POKED_LIST(field) ((field)->lists + (u64)2 * (field)->setup->stride)
/// A collision may grow a body's sphere past the reach of its level. Up to SWELLING times that reach, the
/// level is flagged as swollen and searched more widely. Beyond it the body is a stray, which every search
/// looks at.
#define STRAY_LIST(field) ((field)->lists + (u64)3 * (field)->setup->stride)
#define SWELLING 1.5F
#define LIST_COLUMNS 4U

/// Lists both bodies of each contact for the first round.
#define SEARCH_WAKE 0U
/// Finds the body's most urgent contact, and pokes all that it has one with.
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
    Entry entry;  ///< the sphere in which it looks
    Choice best;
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

SHARED_FUNCTION Entry entry_at(const Field* field, u32 index) {
    Entry entry;
    for (u32 axis = 0; axis < 3; ++axis)
        entry.place[axis] = field->places[(u64)axis * field->setup->stride + index];
    entry.bound = field->bounds[index];
    return entry;
}

SHARED_FUNCTION Search start_search(const Field* field, u32 purpose, u32 index, u32 round) {
    const Search search = {purpose, index, round, entry_at(field, index), {NEVER, NOBODY, 0}};
    return search;
}

SHARED_FUNCTION bool mark_listed(const Field* field, u32 index, u32 round) {
    return ATOMIC_EXCHANGE(&field->tracks[index].listed, round + 1) != round + 1;
}

SHARED_FUNCTION void wake(const Field* field, u32 index, u32 round) {
    if (mark_listed(field, index, round))
        AWAKE_LIST(field, round)[ATOMIC_ADD(&field->counters[AWAKE_COUNT(round)], 1U)] = index;
}

/// From when on both bodies are on their present paths.
SHARED_FUNCTION Real on_paths_since(const Field* field, u32 a, u32 b) {
    return larger(field->tracks[a].since, field->tracks[b].since);
}

SHARED_FUNCTION bool have_just_met(const Field* field, u32 a, u32 b) {
    return field->tracks[a].last_partner == b + 1 && field->tracks[b].last_partner == a + 1;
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
    ATOMIC_ADD(&field->counters[COLLISION_COUNT], 1U);
    note_event(field, a, b, time);
}

/// Many may pass through one body at once.
SHARED_FUNCTION void mark_passing(const Field* field, u32 index) {
    GLOBAL Mark* mark = &field->marks[field->ids[index]];
    ATOMIC_ADD(&mark->hits, 1U);
    ATOMIC_EXCHANGE(&mark->step, field->setup->step + 1);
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
        wake(field, index, 0);
        wake(field, other, 0);
    } else if (search->purpose == SEARCH_CHOOSE) {
        if (has_history && mark_listed(field, other, search->round)) {
            POKED_LIST(field)[ATOMIC_ADD(&field->counters[POKED_COUNT(search->round)], 1U)] = other;
        }
        const u32 rival = search->best.partner;
        if (rank < search->best.rank ||
            (rank == search->best.rank && rival < FIRST_WALL && field->ids[other] < field->ids[rival])) {
            search->best.rank = rank;
            search->best.partner = other;
        }
    } else if (rank > 0 && search->purpose == SEARCH_PASSING) {
        count_collision(field, index, other, rank);
        mark_passing(field, index);
        mark_passing(field, other);
    } else if (rank > 0) {
        note_event(field, index, other, rank);
    }
    return true;
}

/// Examines those of the bodies `begin` .. `end - 1` whose spheres meet the search's.
SHARED_FUNCTION void consider_run(const Field* field, Search* search, u32 begin, u32 end) {
    for (u32 other = begin; other < end; ++other) {
        const Entry entry = entry_at(field, other);
        const float limit = search->entry.bound + entry.bound;
        const float squared = squared_distance(search->entry.place, entry.place, field->setup);
        if (other != search->index && squared <= limit * limit) examine(field, search, other);
    }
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

/// Looks at every body of one level, from index `from` on, whose sphere may meet the search's.
WALK_FUNCTION void search_level(const Field* field, AnySearch* search, u32 level_index, u32 from) {
    const Level level = field->levels[level_index];
    const u32 level_start = field->starts[level.first_bucket];
    const u32 level_end =
        field->starts[level.first_bucket + level.cells[0] * level.cells[1] * level.cells[2]];
    if (level_end <= from || level_end == level_start) return;

    const bool is_swollen = field->counters[SWOLLEN_FLAG(level_index)] != 0;
    const float distance = search->entry.bound + (is_swollen ? SWELLING * level.reach : level.reach);
    const float* ticks = field->setup->ticks_per_unit;
    const CellRange x = cells_around(search->entry.place[0], distance * ticks[0], level.cells[0]);
    const CellRange y = cells_around(search->entry.place[1], distance * ticks[1], level.cells[1]);
    const CellRange z = cells_around(search->entry.place[2], distance * ticks[2], level.cells[2]);
    // With few bodies in the level, or a huge sphere, one run over all of them is cheaper than the rows.
    const bool takes_all = y.count * z.count >= level_end - level_start;
    const u32 parts = !takes_all && x.first + x.count > level.cells[0] ? 2 : 1;
    for (u32 part = 0; part < parts; ++part) {
        const u32 left = part == 0 ? x.first : 0;
        const u32 past = x.first + x.count - part * level.cells[0];
        const u32 right = past < level.cells[0] ? past : level.cells[0];
        for (u32 k = 0; k < (takes_all ? 1 : z.count); ++k) {
            const u32 layer = cell_in(z, k, level.cells[2]) * level.cells[1];
            for (u32 j = 0; j < (takes_all ? 1 : y.count); ++j) {
                GLOBAL const u32* row =
                    field->starts +
                    (level.first_bucket + (layer + cell_in(y, j, level.cells[1])) * level.cells[0]);
                const u32 begin = takes_all ? level_start : row[left];
                consider_run(field, search, begin > from ? begin : from, takes_all ? level_end : row[right]);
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
    for (u32 level = 0; has_bodies_from(field, level); ++level) search_level(field, search, level, from);
}

/// Looks along the body's path from `time` to the horizon, in the first `levels`. A path that crosses many
/// cells is taken in pieces, since one sphere around it would hold the cube of their number. So a body may be
/// examined more than once.
WALK_FUNCTION void search_path(const Field* field, AnySearch* search, const Body* body, Real time,
                               u32 levels) {
    const Setup* setup = field->setup;
    const Real duration = setup->horizon - time;
    const Entry whole = sphere_around(body, time, setup->horizon, setup);
    const float radius = (float)(body->radius * setup->inverse_unit);
    for (u32 level = 0; level < levels && has_bodies_from(field, level); ++level) {
        const float wanted = (whole.bound - radius) / (radius + field->levels[level].reach);
        const u32 pieces = wanted >= 2 && wanted * 8 < (float)setup->bodies ? (u32)wanted : 1;
        for (u32 piece = 0; piece < pieces; ++piece) {
            search->entry = pieces == 1
                                ? whole
                                : sphere_around(body, time + duration * (Real)piece / (Real)pieces,
                                                time + duration * (Real)(piece + 1) / (Real)pieces, setup);
            search_level(field, search, level, 0);
        }
    }
    search->entry = whole;
}

END_SHARED_CODE

#endif
