// What a step keeps beside the sorted bodies.
#ifndef TRIPTYCH_ASTEROIDS_FIELD_H
#define TRIPTYCH_ASTEROIDS_FIELD_H

#include "compute/asteroids/engine/collision/grid.h"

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
    GLOBAL u32* lists;   ///< the columns below
    GLOBAL u32* trails;  ///< see trails.h
    GLOBAL u32* counters;
    GLOBAL u32* collisions;  ///< COLLISION_COUNT, or a thread's own count that it adds to that
    GLOBAL Mark* marks;      ///< by id
    GLOBAL Event* events;
} Field;

/// Bodies that had a contact in the round before; even and odd rounds take turns.
#define AWAKE_LIST(field, round) ((field)->lists + (u64)((round) & 1U) * (field)->setup->stride)
/// Bodies that must choose because another has a contact with them.
#define POKED_LIST(field) ((field)->lists + (u64)2 * (field)->setup->stride)
/// A collision may grow a body's sphere past the reach of its level. Up to SWELLING times that reach, the
/// level is flagged as swollen and searched more widely. Beyond it the body is a stray: its sphere shrinks
/// to a point, and searches find it by its trail.
#define STRAY_LIST(field) ((field)->lists + (u64)3 * (field)->setup->stride)
#define SWELLING 1.5F
#define LIST_COLUMNS 4U

/// One worker's part of a job: the items first, first + stride ...
typedef struct {
    u32 first, stride;
} Share;

SHARED_FUNCTION Share whole_job() {
    const Share share = {0, 1};
    return share;
}

SHARED_FUNCTION Entry entry_at(const Field* field, u32 index) {
    Entry entry;
    for (u32 axis = 0; axis < 3; ++axis)
        entry.place[axis] = field->places[(u64)axis * field->setup->stride + index];
    entry.bound = field->bounds[index];
    return entry;
}

/// From when on both bodies are on their present paths.
SHARED_FUNCTION Real on_paths_since(const Field* field, u32 a, u32 b) {
    return larger(field->tracks[a].since, field->tracks[b].since);
}

SHARED_FUNCTION bool have_just_met(const Field* field, u32 a, u32 b) {
    return field->tracks[a].last_partner == b + 1 && field->tracks[b].last_partner == a + 1;
}

/// Whether the caller is the first to list the body for a round, or with `to_settle` to settle it in that.
SHARED_FUNCTION bool claim(const Field* field, u32 index, u32 round, bool to_settle) {
    const u32 stamp = 2 * round + (to_settle ? 2 : 1);
    return ATOMIC_EXCHANGE(&field->tracks[index].stamp, stamp) != stamp;
}

SHARED_FUNCTION void keep_awake(const Field* field, u32 index, u32 round) {
    AWAKE_LIST(field, round)[ATOMIC_ADD(&field->counters[AWAKE_COUNT(round)], 1U)] = index;
}

/// Lists a body for the first round.
SHARED_FUNCTION void wake(const Field* field, u32 index) {
    if (claim(field, index, 0, false)) keep_awake(field, index, 0);
}

/// A body that chooses one so much heavier is its suitor.
SHARED_FUNCTION bool is_much_lighter(Real mass, Real than) {
    return 32 * mass <= than;
}

/// Whether the body is awake and must choose anew. Otherwise its choice stands, until one that has changed
/// its path pokes it.
SHARED_FUNCTION bool must_choose(const Field* field, u32 index, u32 round) {
    if (round == 0) return true;
    const u32 awaits = field->tracks[index].awaits;
    if (awaits == 0) return false;
    return round == field->setup->max_rounds || field->tracks[index].changed == round ||
           field->tracks[awaits - 1].changed == round ||
           is_much_lighter(field->bodies[index].mass, field->bodies[awaits - 1].mass);
}

SHARED_FUNCTION void poke(const Field* field, u32 index, u32 round) {
    if (!must_choose(field, index, round) && claim(field, index, round, false))
        POKED_LIST(field)[ATOMIC_ADD(&field->counters[POKED_COUNT(round)], 1U)] = index;
}

END_SHARED_CODE

#endif
