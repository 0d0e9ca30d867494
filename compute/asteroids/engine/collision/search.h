// A search for the contacts of one body. The broad phase walks the grid for it, and the narrow phase enters
// what it finds.
#ifndef TRIPTYCH_ASTEROIDS_SEARCH_H
#define TRIPTYCH_ASTEROIDS_SEARCH_H

#include "compute/asteroids/engine/collision/broad_phase_overflow.h"

BEGIN_SHARED_CODE(asteroids)

/// A search that lists both bodies of each contact for the first round.
#define SEARCH_ACTIVATE 0U
/// A search that finds the body's most urgent contact.
#define SEARCH_CHOOSE 1U
/// A search that counts the bodies that this one starts to pass through as collisions.
#define SEARCH_PASSING 2U
/// A repeat of SEARCH_PASSING that only notes the events, after they did not fit their buffer.
#define SEARCH_PASSING_AGAIN 3U
/// A search that notes the overlapping pairs as events.
#define SEARCH_OVERLAPS 4U

typedef struct {
    u32 purpose;  ///< one of the SEARCH_ constants
    u32 index;    ///< the index of the searching body
    u32 round;
    u32 requests_rechecks;  ///< whether to recheck bodies whose contact may depend on this path
    PathSegment segment;    ///< where and when it looks
    Contact best;
    Real obstacle;  ///< the priority of its first contact with a wall, or a body that is not much lighter
} Search;

SHARED_FUNCTION Search start_search(const StepBuffers* buffers, u32 purpose, u32 index, u32 round) {
    const Search search = {
        purpose, index, round, 0, {sphere_at(buffers, index), 0, 1, {0, 0, 0}}, {NEVER, NOBODY, 0}, NEVER};
    return search;
}

END_SHARED_CODE

#endif
