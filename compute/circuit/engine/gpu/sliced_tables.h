// What the host tells the bit-sliced kernels. A group steps a block of 2^shift bitslices. The words of its
// bitslices for one plane or move lie side by side, so the tables hold those numbers shifted left, as
// offsets.
#ifndef TRIPTYCH_CIRCUIT_SLICED_TABLES_H
#define TRIPTYCH_CIRCUIT_SLICED_TABLES_H

#include "compute/circuit/engine/gpu/kernel_parameters.h"

BEGIN_SHARED_CODE(circuit)

/// The sizes of the bit-sliced tables.
typedef struct {
    u32 shift, blocks;
    u32 planes, moves, conversions;
    u32 running, stopped;  ///< the planes of the stop slot
    u32 has_self_conflicts;
} SlicedSizes;

/// A rule at a site where it may match. The members from `tests` on are where its lists start in the table of
/// lists. Each list ends where the next begins.
typedef struct ALIGNED_16 {
    u32 first_tests[4];  ///< planes that it needs, padded with the plane of the running trials
    u32 rule, subject;
    u32 tests;           ///< further planes that it needs
    u32 self_conflicts;  ///< the moves of its own rule that it conflicts with
    u32 conflicts;       ///< the moves of other rules that it conflicts with
    u32 cleared;         ///< the planes that it takes its trials out of
    u32 set;             ///< the planes that it puts its trials in
    u32 end;
} SlicedMove;

/// An event, with planes in place of its cells. One that can never fire has an empty range of steps.
typedef struct ALIGNED_16 {
    u64 first_step, last_step;
    u64 threshold;
    u32 watched, written;         ///< planes
    u32 first_plane, past_plane;  ///< the range of planes of the slot that it writes
    u32 stops, padding;
} SlicedTrigger;

/// Words of scratch memory that each bitslice of a group needs: two for a move, one for a conversion or a
/// rule, and two for an event.
SHARED_FUNCTION u64 bitslice_scratch_words(KernelParameters parameters, SlicedSizes sizes) {
    return 2 * ((u64)sizes.moves + parameters.events) + sizes.conversions + parameters.rules;
}

END_SHARED_CODE

#endif
