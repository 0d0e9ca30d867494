// The counting sort that builds the broad phase's grid in the kernels, in parts that a full launch or a
// single group can run.
#ifndef TRIPTYCH_ASTEROIDS_SORTING_H
#define TRIPTYCH_ASTEROIDS_SORTING_H

#include "compute/asteroids/engine/collision/broad_phase_grid.h"
#include "compute/asteroids/engine/dynamics/integrator.h"

/// Where the bodies wait between being counted and being put in order.
typedef struct {
    GLOBAL Body* bodies;
    GLOBAL u32* ids;
    GLOBAL BoundingSphere* spheres;
    GLOBAL u32* destinations;  ///< a column of buckets, and one of indices within them
    GLOBAL u32* counts;        ///< for each bucket, and for the bodies that are gone; 0 between steps
} SortBuffers;

/// Counts a body into its bucket, after the attractors' opening half kick. With `ends_step` it first runs the
/// drift and the closing half kick of the step before.
SHARED_FUNCTION void count_into_bucket(const SortBuffers* unsorted, u32 index, Body body, u32 id,
                                       bool ends_step, const Setup* setup, GLOBAL const Attractor* attractors,
                                       GLOBAL const Level* levels) {
    if (ends_step) end_step(&body, setup, attractors);
    begin_step(&body, setup, attractors);
    const BoundingSphere sphere = sphere_around(&body, 0, setup->horizon, setup);
    const u32 bucket = bucket_of(&body, sphere, setup, levels);
    unsorted->bodies[index] = body;
    unsorted->ids[index] = id;
    unsorted->spheres[index] = sphere;
    unsorted->destinations[index] = bucket;
    unsorted->destinations[setup->stride + index] = ATOMIC_ADD(&unsorted->counts[bucket], 1U);
}

/// The counts that one work-item scans at a time.
#define SCAN_RUN 8U

/// Turns the counts `first` .. `end - 1` into starts that begin at `carry`, and clears them. All work-items
/// of a group must call it. `partial` has room for twice MAX_GROUP_SIZE.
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

/// Moves a counted body to its index in bucket order, and clears a StepHistory.
SHARED_FUNCTION void move_to_bucket(const SortBuffers* unsorted, u32 index, const Setup* setup,
                                    GLOBAL const u32* starts, GLOBAL Body* bodies, GLOBAL u32* ids,
                                    GLOBAL u32* centres, GLOBAL float* bounds,
                                    GLOBAL StepHistory* histories) {
    const u32 to = starts[unsorted->destinations[index]] + unsorted->destinations[setup->stride + index];
    const BoundingSphere sphere = unsorted->spheres[index];
    const StepHistory fresh = {0, 0, 0, 0, 0, 0};
    bodies[to] = unsorted->bodies[index];
    ids[to] = unsorted->ids[index];
    for (u32 axis = 0; axis < 3; ++axis) centres[(u64)axis * setup->stride + to] = sphere.centre[axis];
    bounds[to] = sphere.bound;
    histories[index] = fresh;
}

#endif
