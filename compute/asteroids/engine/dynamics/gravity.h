// The gravity stage: the laws of force and potential. Attractors are fixed points, and sources are bodies
// that attract all others. Summing over the sources is the job of cpu/gravity/ and gpu/gravity/.
#ifndef TRIPTYCH_ASTEROIDS_GRAVITY_H
#define TRIPTYCH_ASTEROIDS_GRAVITY_H

#include "compute/asteroids/engine/dynamics/coordinates.h"

BEGIN_SHARED_CODE(asteroids)

SHARED_FUNCTION bool has_sources(const Setup* setup) {
    return setup->first_source < setup->bodies;
}

SHARED_FUNCTION u32 source_count(const Setup* setup) {
    return setup->bodies - setup->first_source;
}

/// Whether the body pulls, if only the sources below the id `end_of_sources` do.
SHARED_FUNCTION bool is_source(const Body* body, u32 id, u32 end_of_sources, const Setup* setup) {
    return id >= setup->first_source && id < end_of_sources && has_mass(body);
}

/// Whether there is gravity that needs no other body: an attractor, or uniform gravity.
SHARED_FUNCTION bool has_fixed_gravity(const Setup* setup) {
    return (setup->attractors | setup->has_uniform) != 0;
}

/// Adds to `velocity` what the attractors and uniform gravity give a body at this position in `duration`.
SHARED_FUNCTION void add_fixed_gravity(Real* velocity, const Coordinate* position, Real duration,
                                       const Setup* setup, GLOBAL const Attractor* attractors) {
    for (u32 i = 0; i < setup->attractors; ++i) {
        const Attractor attractor = attractors[i];
        Real towards[3];
        const Real squared = offset_to(position, attractor.position, setup, towards);
        if (squared == 0) continue;
        const Real factor = duration * attractor.gm / (squared * sqrt(squared));
        for (int axis = 0; axis < 3; ++axis) velocity[axis] += towards[axis] * factor;
    }
    for (int axis = 0; axis < 3 && setup->has_uniform != 0; ++axis)
        velocity[axis] += setup->uniform[axis] * duration;
}

/// Adds what one source does to a body. Where the two overlap, the force falls to zero as inside a uniform
/// ball.
SHARED_FUNCTION void add_source_gravity(Acceleration* acceleration, const Body* body, const Body* source,
                                        const Setup* setup) {
    Real towards[3];
    const Real squared = offset_to(body->position, source->position, setup, towards);
    const Real radii = body->radius + source->radius;
    const Real softened = squared + setup->softening_squared;
    const Real outside = larger(softened, radii * radii);
    const Real factor = squared > 0 ? setup->gravity * source->mass / (outside * sqrt(outside)) : 0;
    for (int axis = 0; axis < 3; ++axis) acceleration->vector[axis] += towards[axis] * factor;
    acceleration->potential -= factor * (1.5F * outside - 0.5F * softened);
}

/// The first attractor as a point that the sources accelerate. If the frame recoils, that acceleration is
/// taken from every body's.
SHARED_FUNCTION Body centre_of_frame(GLOBAL const Attractor* attractors) {
    const Attractor first = attractors[0];
    const Body centre = {{first.position[0], first.position[1], first.position[2]}, 0, {0, 0, 0}, 1};
    return centre;
}

/// A body's part of the potential energy, given the potential of the sources at it. The energy between two
/// sources is split evenly between them.
SHARED_FUNCTION Real potential_energy(const Body* body, u32 id, Real source_potential, const Setup* setup,
                                      GLOBAL const Attractor* attractors) {
    Real potential = id >= setup->first_source ? 0.5F * source_potential : source_potential;
    for (u32 i = 0; i < setup->attractors; ++i) {
        const Attractor attractor = attractors[i];
        Real towards[3];
        const Real squared = offset_to(body->position, attractor.position, setup, towards);
        if (squared > 0) potential -= attractor.gm / sqrt(squared);
    }
    for (int axis = 0; axis < 3 && setup->has_uniform != 0; ++axis)
        potential -= setup->uniform[axis] * gap_between(0, body->position[axis], setup);
    return body->mass * potential;
}

END_SHARED_CODE

#endif
