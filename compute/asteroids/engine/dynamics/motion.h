// One body's motion. Only basic IEEE arithmetic, so in double precision every device gets the same bits.
#ifndef TRIPTYCH_ASTEROIDS_MOTION_H
#define TRIPTYCH_ASTEROIDS_MOTION_H

#include "compute/asteroids/engine/dynamics/coordinates.h"

BEGIN_SHARED_CODE(asteroids)

SHARED_FUNCTION Real dot_3(const Real* a, const Real* b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

SHARED_FUNCTION Real larger(Real a, Real b) {
    return a > b ? a : b;
}

SHARED_FUNCTION bool is_gone(const Body* body) {
    return body->mass == 0;
}

SHARED_FUNCTION Real speed_of(const Body* body) {
    return sqrt(dot_3(body->velocity, body->velocity));
}

/// Returns the squared distance.
SHARED_FUNCTION Real offset_to(const Coordinate* from, const Coordinate* to, const Setup* setup,
                               Real* offset) {
    for (int axis = 0; axis < 3; ++axis) offset[axis] = gap_between(from[axis], to[axis], setup);
    return dot_3(offset, offset);
}

/// Half a step of the attractors' pull: the kick of a leapfrog.
SHARED_FUNCTION void kick(Body* body, const Setup* setup, GLOBAL const Attractor* attractors) {
    for (u32 i = 0; i < setup->attractors && !is_gone(body); ++i) {
        const Attractor attractor = attractors[i];
        Real towards[3];
        const Real squared = offset_to(body->position, attractor.position, setup, towards);
        if (squared == 0) continue;
        const Real factor = 0.5F * setup->dt * attractor.gm / (squared * sqrt(squared));
        for (int axis = 0; axis < 3; ++axis) body->velocity[axis] += towards[axis] * factor;
    }
}

/// Adds one source's pull on a body. Where the two overlap it falls to zero, as inside a uniform ball.
SHARED_FUNCTION void add_pull(Pull* pull, const Body* body, const Body* source, const Setup* setup) {
    Real towards[3];
    const Real squared = offset_to(body->position, source->position, setup, towards);
    const Real radii = body->radius + source->radius;
    const Real softened = squared + setup->softening_squared;
    const Real outside = larger(softened, radii * radii);
    const Real factor = squared > 0 ? setup->gravity * source->mass / (outside * sqrt(outside)) : 0;
    for (int axis = 0; axis < 3; ++axis) pull->acceleration[axis] += towards[axis] * factor;
    pull->potential -= factor * (1.5F * outside - 0.5F * softened);
}

/// The first attractor as a point that the sources pull.
SHARED_FUNCTION Body centre_of_frame(GLOBAL const Attractor* attractors) {
    const Attractor first = attractors[0];
    const Body centre = {{first.position[0], first.position[1], first.position[2]}, 0, {0, 0, 0}, 1};
    return centre;
}

/// `halves` half steps of the sources' pull. They are added one by one, so that the bits do not depend on how
/// steps are batched.
SHARED_FUNCTION void kick_by(Body* body, const Pull* pull, u32 halves, const Setup* setup) {
    for (u32 half_step = 0; half_step < halves && !is_gone(body); ++half_step) {
        for (int axis = 0; axis < 3; ++axis)
            body->velocity[axis] += pull->acceleration[axis] * (0.5F * setup->dt);
    }
}

/// Mirrors a body that went through a wall back inside, as often as it takes. One that has grown wider than
/// the box is held in its middle.
SHARED_FUNCTION void fold_between_walls(Body* body, const Setup* setup, int axis) {
    const Real speed = body->velocity[axis];
    const Real room = setup->box_size[axis] - 2 * body->radius;
    if (room <= 0) {
        body->position[axis] = shifted(setup->box_min[axis], 0.5F * setup->box_size[axis], setup);
        body->velocity[axis] = 0;
        return;
    }
    const Real ahead = speed > 0 ? gap_between(body->position[axis], setup->box_max[axis], setup)
                                 : gap_between(setup->box_min[axis], body->position[axis], setup);
    const Real beyond = body->radius - ahead;
    if (speed == 0 || beyond <= 0) return;
    const Real crossings = floor(beyond / room);
    const Real inside = body->radius + (beyond - crossings * room);
    if (crossings == 2 * floor(0.5F * crossings)) body->velocity[axis] = -speed;
    body->position[axis] = body->velocity[axis] > 0 ? shifted(setup->box_min[axis], inside, setup)
                                                    : shifted(setup->box_max[axis], -inside, setup);
}

/// The drift and the attractors' second kick.
SHARED_FUNCTION void end_step(Body* body, const Setup* setup, GLOBAL const Attractor* attractors) {
    for (int axis = 0; axis < 3; ++axis) {
        body->position[axis] = shifted(body->position[axis], body->velocity[axis] * setup->dt, setup);
        if (setup->boundary == BOUNDARY_PERIODIC)
            body->position[axis] = wrapped_into_box(body->position[axis], setup, axis);
        if (setup->boundary == BOUNDARY_WALLS) fold_between_walls(body, setup, axis);
    }
    kick(body, setup, attractors);
}

END_SHARED_CODE

#endif
