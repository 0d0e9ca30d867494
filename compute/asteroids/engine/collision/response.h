// The collision response of hard spheres: what a contact does to the two bodies, or to a body at a wall.
// Impulses act along the line of centres, and nothing is moved apart, so momentum and angular momentum hold
// to rounding.
#ifndef TRIPTYCH_ASTEROIDS_RESPONSE_H
#define TRIPTYCH_ASTEROIDS_RESPONSE_H

#include "compute/asteroids/engine/collision/time_of_impact.h"
#include "compute/asteroids/engine/dynamics/spin.h"

BEGIN_SHARED_CODE(asteroids)

/// Changes a body's path: from `time` on, it is `shift` further and `change` faster along the axis.
SHARED_FUNCTION void deflect(Body* body, int axis, Real change, Real shift, Real time, const Setup* setup) {
    body->velocity[axis] += change;
    body->position[axis] = shifted(body->position[axis], shift - change * time, setup);
}

/// The change of the closing speed in an elastic bounce at `time`, where gravity adds `pressing` to that
/// speed in a unit of time. The straight path has the speed of the step's middle, and it is the speed at the
/// contact that must be reflected. Bodies so slow that they would not part are reflected as they are.
SHARED_FUNCTION Real elastic_change(Real closing, Real pressing, Real time, const Setup* setup) {
    return closing > fabs(pressing) * setup->dt ? 2 * closing + pressing * (2 * time - setup->dt)
                                                : 2 * closing;
}

/// Reflects a body with this gravity at `time`. `wall` is FIRST_WALL + the axis.
SHARED_FUNCTION void bounce_off_wall(Body* body, u32 wall, Real time, const Real* gravity,
                                     const Setup* setup) {
    for (int axis = 0; axis < 3; ++axis) {
        if (FIRST_WALL + (u32)axis != wall) continue;
        const Real towards = body->velocity[axis] > 0 ? 1 : -1;
        deflect(
            body, axis,
            -towards * elastic_change(towards * body->velocity[axis], towards * gravity[axis], time, setup),
            0, time, setup);
    }
}

/// The gravity on the second body of a bounce as the first sees it, at the step's start.
typedef struct {
    Real acceleration[3];
    Real gm;  ///< that of their pull on each other, which the acceleration includes
} PairGravity;

/// The energy that the leapfrog keeps, for each unit of reduced mass, at one end of a step. The pair is `r`
/// apart at the contact, and moves at `v` for `duration` from there to that end. `rest` is the gravity that
/// is not their own.
SHARED_FUNCTION Real shadow_energy(const Real* r, const Real* v, Real duration, Real half_step, Real gm,
                                   const Real* rest, const Setup* setup) {
    Real x[3];
    Real acceleration[3];
    Real velocity[3];
    for (int axis = 0; axis < 3; ++axis) x[axis] = r[axis] + v[axis] * duration;
    const Real squared = dot_3(x, x) + setup->softening_squared;
    const Real tide = gm / (squared * sqrt(squared));
    for (int axis = 0; axis < 3; ++axis) {
        acceleration[axis] = rest[axis] - tide * x[axis];
        velocity[axis] = v[axis] + half_step * acceleration[axis];
    }
    const Real outwards = dot_3(velocity, x);
    const Real curvature = tide * (dot_3(velocity, velocity) - 3 * outwards * outwards / squared);
    return 0.5F * dot_3(velocity, velocity) - tide * squared - duration * dot_3(rest, v) +
           half_step * half_step * (curvature - 0.5F * dot_3(acceleration, acceleration)) / 3;
}

/// Refines the `change` of an elastic bounce for the pair's pull on each other, which varies along their
/// path. It keeps the energy that the leapfrog keeps, so that bounces leave no error behind.
SHARED_FUNCTION Real change_under_own_pull(Real change, const Real* r, const Real* v, Real time,
                                           const PairGravity* gravity, const Setup* setup) {
    Real rest[3];
    for (int axis = 0; axis < 3; ++axis) rest[axis] = r[axis] - v[axis] * time;
    const Real squared = dot_3(rest, rest) + setup->softening_squared;
    for (int axis = 0; axis < 3; ++axis)
        rest[axis] = gravity->acceleration[axis] + gravity->gm * rest[axis] / (squared * sqrt(squared));
    const Real distance = sqrt(dot_3(r, r));
    Real before = 0;
    Real refined = change;
    NO_UNROLLING_IN_KERNELS
    for (int iteration = 0; iteration < 5; ++iteration) {
        Real velocity[3];
        for (int axis = 0; axis < 3; ++axis)
            velocity[axis] = iteration == 0 ? v[axis] : v[axis] + refined * r[axis] / distance;
        const Real side = iteration == 0 ? -0.5F : 0.5F;
        const Real energy = shadow_energy(r, velocity, (side + 0.5F) * setup->dt - time, side * setup->dt,
                                          gravity->gm, rest, setup);
        before = iteration == 0 ? energy : before;
        refined -= 2 * (energy - before) / refined;
    }
    return fabs(refined - change) < 0.1F * change ? refined : change;
}

/// Applies the impulse of a bounce at `time`. With `is_b_fixed`, `a` takes all of it. Returns whether gravity
/// will press the two together again within a step or two.
SHARED_FUNCTION bool bounce(Body* a, Body* b, bool is_b_fixed, Real time, Real restitution,
                            const PairGravity* gravity, const Setup* setup) {
    Real r[3];
    Real v[3];
    separation(a, b, time, setup, r, v);
    const Real squared = dot_3(r, r);
    if (squared == 0) return false;
    // Speeds and accelerations along the line of centres are times its length.
    const Real closing = larger(-dot_3(r, v), 0);
    const Real pressing = -dot_3(r, gravity->acceleration);
    Real change = elastic_change(closing, pressing, time, setup);
    const bool is_resolved = 4 * dot_3(v, v) * setup->dt * setup->dt < squared;
    if (gravity->gm > 0 && is_resolved && closing > 2 * fabs(pressing) * setup->dt)
        change = sqrt(squared) * change_under_own_pull(change / sqrt(squared), r, v, time, gravity, setup);
    const Real push = -larger((1 + restitution) * (0.5F * change), closing) / squared;
    const Real push_a = push * (is_b_fixed ? 1 : b->mass / (a->mass + b->mass));
    const Real push_b = -push * (is_b_fixed ? 0 : a->mass / (a->mass + b->mass));
    for (int axis = 0; axis < 3; ++axis) {
        deflect(a, axis, push_a * r[axis], 0, time, setup);
        deflect(b, axis, push_b * r[axis], 0, time, setup);
    }
    return restitution * closing < pressing * setup->dt;
}

/// Gives `survivor` the mass, momentum, volume and centre of mass of both, and as its spin their angular
/// momentum about that centre. `absorbed` stays where it was.
SHARED_FUNCTION void merge(Body* survivor, Body* absorbed, Real* spin, const Real* absorbed_spin, Real time,
                           const Setup* setup) {
    Real r[3];
    Real v[3];
    Real moment[3];
    separation(survivor, absorbed, time, setup, r, v);
    cross_3(r, v, moment);
    const Real fraction = absorbed->mass / (survivor->mass + absorbed->mass);
    const Real radius = joint_radius(survivor->radius, absorbed->radius);
    for (int axis = 0; axis < 3; ++axis) {
        deflect(survivor, axis, fraction * v[axis], fraction * r[axis], time, setup);
        deflect(absorbed, axis, -absorbed->velocity[axis], 0, time, setup);
        const Real own = survivor->radius * survivor->radius * spin[axis] + 2.5F * fraction * moment[axis];
        spin[axis] = radius > 0 ? ((1 - fraction) * own +
                                   fraction * absorbed->radius * absorbed->radius * absorbed_spin[axis]) /
                                      (radius * radius)
                                : 0;
    }
    survivor->mass += absorbed->mass;
    survivor->radius = radius;
    absorbed->mass = absorbed->radius = 0;
}

END_SHARED_CODE

#endif
