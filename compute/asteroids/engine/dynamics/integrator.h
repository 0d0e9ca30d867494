// The kick and the drift of the leapfrog, for one body; leapfrog.hpp has their order in a step. They use only
// basic IEEE arithmetic, so in double precision every device gets the same bits.
#ifndef TRIPTYCH_ASTEROIDS_INTEGRATOR_H
#define TRIPTYCH_ASTEROIDS_INTEGRATOR_H

#include "compute/asteroids/engine/collision/response.h"
#include "compute/asteroids/engine/dynamics/gravity.h"

BEGIN_SHARED_CODE(asteroids)

/// Half a step of the attractors' and the uniform gravity. It needs no other body, so the engines fuse it
/// into the passes before and after the contacts.
SHARED_FUNCTION void half_kick_by_attractors(Body* body, const Setup* setup,
                                             GLOBAL const Attractor* attractors) {
    if (!is_gone(body))
        add_fixed_gravity(body->velocity, body->position, 0.5F * setup->dt, setup, attractors);
}

/// The attractors' opening half kick. In a shearing box it also puts the body on its chord.
SHARED_FUNCTION void begin_step(Body* body, const Setup* setup, GLOBAL const Attractor* attractors) {
    half_kick_by_attractors(body, setup, attractors);
    if (is_sheared(setup) && !is_gone(body)) enter_chord(body, setup);
}

/// Half a step of the sources' gravity.
SHARED_FUNCTION void half_kick(Body* body, const Acceleration* acceleration, const Setup* setup) {
    for (int axis = 0; axis < 3; ++axis)
        body->velocity[axis] += acceleration->vector[axis] * (0.5F * setup->dt);
}

/// Half a step of the sources' gravity, or a full one. A full step is added as two halves, so that the bits
/// do not depend on how steps are batched.
SHARED_FUNCTION void kick_by_sources(Body* body, const Acceleration* acceleration, bool is_full_step,
                                     const Setup* setup) {
    if (is_gone(body)) return;
    half_kick(body, acceleration, setup);
    if (is_full_step) half_kick(body, acceleration, setup);
}

/// Moves a body along its straight path for a step, and applies the boundary.
SHARED_FUNCTION void drift_body(Body* body, const Setup* setup) {
    for (int axis = 0; axis < 3; ++axis) {
        body->position[axis] = shifted(body->position[axis], body->velocity[axis] * setup->dt, setup);
        apply_boundary(body, setup, axis);
    }
}

/// The drift in a shearing box, which also takes the body off its chord.
SHARED_FUNCTION void drift_along_chord(Body* body, const Setup* setup) {
    if (is_gone(body)) return;
    for (int axis = 0; axis < 3; ++axis)
        body->position[axis] = shifted(body->position[axis], body->velocity[axis] * setup->dt, setup);
    leave_chord(body, setup);
    wrap_across_shear(body, setup->dt, setup);
    body->position[1] = wrapped_into_box(body->position[1], setup, 1);
}

/// Bounces a body off the walls that it reaches in this step, with its energy kept. The rounds have done so
/// for bodies that collide.
SHARED_FUNCTION void bounce_under_gravity(Body* body, const Setup* setup,
                                          GLOBAL const Attractor* attractors) {
    for (int axis = 0; axis < 3; ++axis) {
        const Real speed = fabs(body->velocity[axis]);
        const Real distance = clearance(body, setup, axis);
        if (!has_walls_on(setup, axis) || distance < 0 || distance >= speed * setup->dt) continue;
        Real gravity[3] = {0, 0, 0};
        add_fixed_gravity(gravity, body->position, 1, setup, attractors);
        bounce_off_wall(body, FIRST_WALL + (u32)axis, distance / speed, gravity, setup);
    }
}

/// Notes the sources' gravity on a body. If it has moved for twice `correction` under the one noted before,
/// it gets the rest of a leapfrog's closing kick.
SHARED_FUNCTION void hold_acceleration(Body* body, const Acceleration* acceleration, Real correction,
                                       GLOBAL Real* pull) {
    for (int axis = 0; axis < 3 && !is_gone(body); ++axis) {
        if (correction != 0) body->velocity[axis] += (acceleration->vector[axis] - pull[axis]) * correction;
        pull[axis] = acceleration->vector[axis];
    }
}

/// Half a step of the gravity that `hold_acceleration` has noted.
SHARED_FUNCTION void kick_by_pull(Body* body, GLOBAL const Real* pull, const Setup* setup) {
    for (int axis = 0; axis < 3 && !is_gone(body); ++axis)
        body->velocity[axis] += pull[axis] * (0.5F * setup->dt);
}

/// The drift and the attractors' closing half kick, which the engines run as one pass.
SHARED_FUNCTION void end_step(Body* body, const Setup* setup, GLOBAL const Attractor* attractors) {
    if (has_fixed_gravity(setup) && has_walls(setup)) bounce_under_gravity(body, setup, attractors);
    if (is_sheared(setup)) {
        drift_along_chord(body, setup);
    } else {
        drift_body(body, setup);
    }
    half_kick_by_attractors(body, setup, attractors);
}

END_SHARED_CODE

#endif
