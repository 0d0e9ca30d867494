// The counting sort of the kernels, in pieces that a whole launch or a single group can run.
#ifndef TRIPTYCH_ASTEROIDS_SORTING_H
#define TRIPTYCH_ASTEROIDS_SORTING_H

#include "compute/asteroids/engine/collision/grid.h"

/// Where the bodies wait between being counted and being put in order.
typedef struct {
    GLOBAL Body* bodies;
    GLOBAL u32* ids;
    GLOBAL Entry* entries;
    GLOBAL u32* seats;   ///< a column of buckets, and one of ranks within them
    GLOBAL u32* counts;  ///< for each bucket, and for the bodies that are gone; 0 between steps
} Lobby;

/// Ends the step before if `ends_step`, kicks, and counts the body into its bucket.
SHARED_FUNCTION void enter_lobby(const Lobby* lobby, u32 index, Body body, u32 id, bool ends_step,
                                 const Setup* setup, GLOBAL const Attractor* attractors,
                                 GLOBAL const Level* levels) {
    if (ends_step) end_step(&body, setup, attractors);
    kick(&body, setup, attractors);
    const Entry entry = sphere_around(&body, 0, setup->horizon, setup);
    const u32 bucket = bucket_of(&body, entry, setup, levels);
    lobby->bodies[index] = body;
    lobby->ids[index] = id;
    lobby->entries[index] = entry;
    lobby->seats[index] = bucket;
    lobby->seats[setup->stride + index] = ATOMIC_ADD(&lobby->counts[bucket], 1U);
}

#define SCAN_RUN 8U

/// For a whole group. Turns the counts `first` .. `end - 1` into starts that begin at `carry`, and clears
/// them. `partial` has room for twice MAX_GROUP_SIZE.
SHARED_FUNCTION void scan_in_group(u32 first, u32 end, u32 carry, GLOBAL u32* counts, GLOBAL u32* starts,
                                   LOCAL_POINTER u32* partial) {
    for (u32 tile = first; tile < end; tile += SCAN_RUN * LOCAL_SIZE) {
        const u32 run = tile + SCAN_RUN * LOCAL_ID;
        u32 own = 0;
        for (u32 i = run; i < min(end, run + SCAN_RUN); ++i) own += counts[i];
        partial[LOCAL_ID] = own;
        GROUP_BARRIER();
        u32 side = 0;
        for (u32 distance = 1; distance < LOCAL_SIZE; distance *= 2) {
            const u32 earlier = LOCAL_ID >= distance ? partial[side + LOCAL_ID - distance] : 0;
            partial[(side ^ MAX_GROUP_SIZE) + LOCAL_ID] = partial[side + LOCAL_ID] + earlier;
            side ^= MAX_GROUP_SIZE;
            GROUP_BARRIER();
        }
        u32 start = carry + partial[side + LOCAL_ID] - own;
        carry += partial[side + LOCAL_SIZE - 1];
        for (u32 i = run; i < min(end, run + SCAN_RUN); ++i) {
            starts[i] = start;
            start += counts[i];
            counts[i] = 0;
        }
        GROUP_BARRIER();
    }
}

SHARED_FUNCTION void leave_lobby(const Lobby* lobby, u32 index, const Setup* setup, GLOBAL const u32* starts,
                                 GLOBAL Body* bodies, GLOBAL u32* ids, GLOBAL u32* places,
                                 GLOBAL float* bounds, GLOBAL Track* tracks) {
    const u32 to = starts[lobby->seats[index]] + lobby->seats[setup->stride + index];
    const Entry entry = lobby->entries[index];
    const Track fresh = {0, 0, 0, 0, 0, 0};
    bodies[to] = lobby->bodies[index];
    ids[to] = lobby->ids[index];
    for (u32 axis = 0; axis < 3; ++axis) places[(u64)axis * setup->stride + to] = entry.place[axis];
    bounds[to] = entry.bound;
    tracks[index] = fresh;
}

#endif
