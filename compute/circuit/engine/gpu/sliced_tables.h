// What the host tells the bit-sliced kernels. A group steps a block of 2^shift teams. The words of its teams
// for one plane or move lie side by side, so the tables hold those numbers shifted left, as offsets.
#ifndef TRIPTYCH_CIRCUIT_SLICED_TABLES_H
#define TRIPTYCH_CIRCUIT_SLICED_TABLES_H

#include "compute/circuit/engine/gpu/launch.h"

BEGIN_SHARED_CODE(circuit)

typedef struct {
    u32 shift, blocks;
    u32 planes, moves, conversions;
    u32 running, stopped;  ///< the planes of the stop slot
    u32 has_twins;
} Slicing;

/// A rule at a site where it may match. Each of its lists ends where the next begins.
typedef struct ALIGNED_16 {
    u32 first_tests[4];  ///< planes that it needs; the plane of the running trials fills the places left over
    u32 rule, subject;
    u32 tests;    ///< further planes that it needs
    u32 twins;    ///< moves
    u32 rivals;   ///< moves
    u32 cleared;  ///< planes
    u32 set;      ///< planes
    u32 end;
} SlicedMove;

/// An event. It watches no trial if it has no steps.
typedef struct ALIGNED_16 {
    u64 first_step, last_step;
    u64 threshold;
    u32 watched, written;         ///< planes
    u32 first_plane, past_plane;  ///< of the slot that it writes
    u32 stops, padding;
} SlicedTrigger;

/// Words of scratch memory that each team of a group needs: two for a move, one for a conversion or a rule,
/// and two for an event.
SHARED_FUNCTION u64 team_scratch_words(Launch launch, Slicing slicing) {
    return 2 * ((u64)slicing.moves + launch.events) + slicing.conversions + launch.rules;
}

END_SHARED_CODE

#endif
