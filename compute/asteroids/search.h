// Searches of the sorted hash grid around one body.
#ifndef TRIPTYCH_ASTEROIDS_SEARCH_H
#define TRIPTYCH_ASTEROIDS_SEARCH_H

#include "compute/asteroids/grid.h"

BEGIN_SHARED_CODE(asteroids)

/// The bodies in bucket order, and all that a step keeps beside them. The order within a bucket is arbitrary,
/// and no result depends on it: ties go by id.
typedef struct {
    const Setup* setup;
    GLOBAL const Level* levels;
    GLOBAL const u32* starts;  ///< each bucket's first body, and after the last bucket the number of bodies
    GLOBAL Body* bodies;
    GLOBAL const u32* ids;
    GLOBAL const u32* places;  ///< a column for each axis
    GLOBAL float* bounds;
    GLOBAL Track* tracks;
    GLOBAL Choice* choices;
    GLOBAL u32* lists;  ///< the columns below
    GLOBAL u32* counters;
} Field;

/// Bodies that must choose in a round; even and odd rounds take turns.
#define AWAKE_LIST(field, round) ((field)->lists + (u64)((round) & 1U) * (field)->setup->stride)
/// Sleeping bodies that an awake one has a contact with.
#define POKED_LIST(field) ((field)->lists + (u64)2 * (field)->setup->stride)
/// Bodies that a bounce has sent beyond the reach of their level. Every search looks at all of them.
#define STRAY_LIST(field) ((field)->lists + (u64)3 * (field)->setup->stride)
#define LIST_COLUMNS 4U

/// Lists both bodies of each contact for the first round.
#define SEARCH_WAKE 0
/// Finds the body's earliest contact, and pokes all that it has one with.
#define SEARCH_CHOOSE 1
/// Counts the bodies that it starts to pass through.
#define SEARCH_PASSING 2
/// Writes the overlapping pairs, as far as there is room, and counts them all.
#define SEARCH_OVERLAPS 3

typedef struct {
    int purpose;
    u32 index;
    u32 round;
    Entry entry;
    Choice best;
    GLOBAL Pair* pairs;
    u32 pair_capacity;
} Search;

SHARED_FUNCTION Entry entry_at(const Field* field, u32 index) {
    Entry entry;
    for (u32 axis = 0; axis < 3; ++axis)
        entry.place[axis] = field->places[(u64)axis * field->setup->stride + index];
    entry.bound = field->bounds[index];
    return entry;
}

SHARED_FUNCTION Search start_search(const Field* field, int purpose, u32 index, u32 round) {
    const Search search = {purpose, index, round, entry_at(field, index), {NEVER, NOBODY, 0}, 0, 0};
    return search;
}

SHARED_FUNCTION bool mark_listed(const Field* field, u32 index, u32 round) {
    return ATOMIC_EXCHANGE(&field->tracks[index].listed, round + 1) != round + 1;
}

SHARED_FUNCTION void wake(const Field* field, u32 index, u32 round) {
    if (mark_listed(field, index, round))
        AWAKE_LIST(field, round)[ATOMIC_ADD(&field->counters[AWAKE_COUNT(round)], 1U)] = index;
}

/// The exact test of the searching body against another.
SHARED_FUNCTION void examine(const Field* field, Search* search, u32 other) {
    const u32 index = search->index;
    const Body body = field->bodies[index];
    const Body other_body = field->bodies[other];
    if (search->purpose == SEARCH_OVERLAPS) {
        if (!overlap(&body, &other_body, field->setup)) return;
        const u32 at = ATOMIC_ADD(&field->counters[OVERLAP_COUNT], 1U);
        const bool in_order = field->ids[index] < field->ids[other];
        const Pair pair = {field->ids[in_order ? index : other], field->ids[in_order ? other : index]};
        if (at < search->pair_capacity) search->pairs[at] = pair;
        return;
    }

    double from = 0;
    bool just_met = false;
    if (search->purpose == SEARCH_CHOOSE && search->round != 0) {
        from = field->tracks[index].since > field->tracks[other].since ? field->tracks[index].since
                                                                       : field->tracks[other].since;
        just_met =
            field->tracks[index].last_partner == other + 1 && field->tracks[other].last_partner == index + 1;
    }
    const double time = contact_time(&body, &other_body, from, just_met, field->setup);
    if (time == NEVER) return;

    if (search->purpose == SEARCH_WAKE) {
        wake(field, index, 0);
        wake(field, other, 0);
    } else if (search->purpose == SEARCH_PASSING) {
        if (time > 0) ATOMIC_ADD(&field->counters[COLLISION_COUNT], 1U);
    } else {
        if (search->round != 0 && mark_listed(field, other, search->round)) {
            POKED_LIST(field)[ATOMIC_ADD(&field->counters[POKED_COUNT(search->round)], 1U)] = other;
        }
        const u32 rival = search->best.partner;
        if (time < search->best.time ||
            (time == search->best.time && rival < FIRST_WALL && field->ids[other] < field->ids[rival])) {
            search->best.time = time;
            search->best.partner = other;
        }
    }
}

SHARED_FUNCTION void consider(const Field* field, Search* search, u32 other) {
    const Entry entry = entry_at(field, other);
    const float limit = search->entry.bound + entry.bound;
    const float squared = squared_distance(search->entry.place, entry.place, field->setup);
    if (other != search->index && squared <= limit * limit) examine(field, search, other);
}

/// Looks at every body of one level, from index `from` on, whose sphere may meet the searching body's.
// NOLINTNEXTLINE(readability-function-cognitive-complexity)
SHARED_FUNCTION void search_level(const Field* field, Search* search, u32 level_index, u32 from) {
    const Level level = field->levels[level_index];
    const u32 level_start = field->starts[level.first_bucket];
    const u32 level_end =
        field->starts[level.first_bucket + level.cells[0] * level.cells[1] * level.cells[2]];
    if (level_end <= from || level_end == level_start) return;

    u32 first[3];
    u32 count[3];
    for (int axis = 0; axis < 3; ++axis) {
        const float wanted = (search->entry.bound + level.reach) * field->setup->ticks_per_unit[axis];
        const i64 ticks = wanted < 2147483648.0F ? (i64)wanted + 1 : (i64)1 << 31;
        const i64 cells = level.cells[axis];
        const i64 low = (search->entry.place[axis] - ticks) * cells >> 32;
        const i64 high = (search->entry.place[axis] + ticks) * cells >> 32;
        first[axis] = high - low >= cells - 1 ? 0 : (u32)(low < 0 ? low + cells : low);
        count[axis] = (u32)(high - low >= cells - 1 ? cells : high - low + 1);
    }
    // With few bodies in the level, or a huge sphere, one run over all of them is cheaper than the rows.
    const bool takes_all = count[1] * count[2] >= level_end - level_start;
    const u32 parts = !takes_all && first[0] + count[0] > level.cells[0] ? 2 : 1;
    for (u32 k = 0; k < (takes_all ? 1 : count[2]); ++k) {
        const u32 z = first[2] + k < level.cells[2] ? first[2] + k : first[2] + k - level.cells[2];
        for (u32 j = 0; j < (takes_all ? 1 : count[1]); ++j) {
            const u32 y = first[1] + j < level.cells[1] ? first[1] + j : first[1] + j - level.cells[1];
            GLOBAL const u32* row =
                field->starts + (level.first_bucket + (z * level.cells[1] + y) * level.cells[0]);
            for (u32 part = 0; part < parts; ++part) {
                const u32 past = first[0] + count[0] - part * level.cells[0];
                const u32 begin = takes_all ? level_start : row[part == 0 ? first[0] : 0];
                const u32 end = takes_all ? level_end : row[past < level.cells[0] ? past : level.cells[0]];
                for (u32 other = begin > from ? begin : from; other < end; ++other)
                    consider(field, search, other);
            }
        }
    }
}

SHARED_FUNCTION void search_levels(const Field* field, Search* search, u32 first_level, u32 from) {
    for (u32 level = first_level; level < field->setup->levels; ++level) {
        if (field->starts[field->levels[level].first_bucket] == field->setup->bodies) break;
        search_level(field, search, level, from);
    }
}

/// With `from` just past the body's own index, all bodies together meet each pair once.
SHARED_FUNCTION void search_grid(const Field* field, Search* search, u32 from) {
    search_levels(field, search, 0, from);
}

END_SHARED_CODE

#endif
