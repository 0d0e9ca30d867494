// The kernels' part of the direct sum of gravity. gravity/kernel_gravity.hpp launches it.
#ifndef TRIPTYCH_ASTEROIDS_DIRECT_SUM_H
#define TRIPTYCH_ASTEROIDS_DIRECT_SUM_H

#include "compute/asteroids/engine/dynamics/gravity.h"

/// The sources that a group holds in its local memory at a time.
#define SOURCE_TILE 128U

/// The sum over all sources for one body, in order of their ids. All work-items of a group must call it.
/// `tile` has room for SOURCE_TILE.
SHARED_FUNCTION Acceleration sum_over_sources(const Body* body, const Setup* setup,
                                              GLOBAL const Attractor* attractors, GLOBAL const Body* sources,
                                              LOCAL_POINTER Body* tile) {
    const u32 count = source_count(setup);
    const Body centre = setup->recoils != 0 ? centre_of_frame(attractors) : *body;
    Acceleration acceleration = {{0, 0, 0}, 0};
    Acceleration recoil = {{0, 0, 0}, 0};
    for (u32 start = 0; start < count; start += SOURCE_TILE) {
        const u32 length = min(SOURCE_TILE, count - start);
        FOR_EACH_LOCAL(i, length) tile[i] = sources[start + i];
        GROUP_BARRIER();
        for (u32 i = 0; i < length; ++i) {
            const Body source = tile[i];
            if (!has_mass(&source)) continue;
            add_source_gravity(&acceleration, body, &source, setup);
            if (setup->recoils != 0) add_source_gravity(&recoil, &centre, &source, setup);
        }
        GROUP_BARRIER();
    }
    for (int axis = 0; axis < 3; ++axis) acceleration.vector[axis] -= recoil.vector[axis];
    return acceleration;
}

#endif
