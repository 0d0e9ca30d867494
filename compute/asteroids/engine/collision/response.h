// The collision response: what a contact does to the two bodies, or to a body at a wall.
#ifndef TRIPTYCH_ASTEROIDS_RESPONSE_H
#define TRIPTYCH_ASTEROIDS_RESPONSE_H

#include "compute/asteroids/engine/collision/time_of_impact.h"

BEGIN_SHARED_CODE(asteroids)

/// Changes a body's path: from `time` on, it is `shift` further and `change` faster along the axis.
SHARED_FUNCTION void deflect(Body* body, int axis, Real change, Real shift, Real time, const Setup* setup) {
    body->velocity[axis] += change;
    body->position[axis] = shifted(body->position[axis], shift - change * time, setup);
}

/// Reflects a body at `time`, and lifts it out of the wall if it is in it. `wall` is FIRST_WALL + the axis.
SHARED_FUNCTION void bounce_off_wall(Body* body, u32 wall, Real time, const Setup* setup) {
    for (int axis = 0; axis < 3; ++axis) {
        if (FIRST_WALL + (u32)axis != wall) continue;
        const Real speed = body->velocity[axis];
        const Real depth = larger(fabs(speed) * time - clearance(body, setup, axis), 0);
        deflect(body, axis, -2 * speed, speed > 0 ? -depth : depth, time, setup);
    }
}

/// The cosine of the angle between "up" at a body and `r`, which is `distance` long.
SHARED_FUNCTION Real steepness(const Body* body, const Real* r, Real distance, const Setup* setup) {
    Real up[3];
    const Real height = sqrt(offset_to(setup->pile_centre, body->position, setup, up));
    return height > 0 ? dot_3(up, r) / (height * distance) : 0;
}

/// Applies the impulse of a bounce at `time`. With `presses` the bodies are also moved apart around their
/// centre of mass, which adds no speed.
SHARED_FUNCTION void bounce(Body* a, Body* b, Real time, bool presses, const Setup* setup) {
    Real r[3];
    Real v[3];
    separation(a, b, time, setup, r, v);
    const Real squared = dot_3(r, r);
    if (squared == 0) return;
    const Real push = -(1 + setup->restitution) * larger(-dot_3(r, v), 0) / squared;
    Real fraction_a = b->mass / (a->mass + b->mass);
    Real fraction_b = a->mass / (a->mass + b->mass);
    Real push_a = push * fraction_a;
    Real push_b = -push * fraction_b;
    Real lift = 0;
    if (presses) {
        const Real distance = sqrt(squared);
        lift =
            larger((a->radius + b->radius - SLOPS_AFTER_BOUNCE * penetration_slop(a, b)) / distance - 1, 0);
        if (is_deep_on_floor(a, b, squared, setup)) {
            fraction_b = 0.5F + 0.5F * steepness(a, r, distance, setup);
            fraction_a = 1 - fraction_b;
            push_a = -(1 + setup->restitution) * larger(dot_3(r, a->velocity), 0) / squared;
            push_b = (1 + setup->restitution) * larger(-dot_3(r, b->velocity), 0) / squared;
        }
    }
    for (int axis = 0; axis < 3; ++axis) {
        deflect(a, axis, push_a * r[axis], -lift * fraction_a * r[axis], time, setup);
        deflect(b, axis, push_b * r[axis], lift * fraction_b * r[axis], time, setup);
    }
}

/// Keeps a body from passing into another that it touches at `time`, when the step has no round left for
/// them. Until the step's end both drift at the slowest velocity between their two, and they keep their own
/// for the next step.
SHARED_FUNCTION void hold_back(Body* body, const Real* other_velocity, Real other_radius, Real time,
                               const Setup* setup) {
    Real v[3];
    for (int axis = 0; axis < 3; ++axis) v[axis] = other_velocity[axis] - body->velocity[axis];
    const Real rest = setup->dt - time;
    const Real harmless = HARMLESS_DEPTH * (body->radius < other_radius ? body->radius : other_radius);
    if (dot_3(v, v) * rest * rest <= harmless * harmless) return;
    const Real fraction = larger(-dot_3(body->velocity, v) / dot_3(v, v), 0);
    for (int axis = 0; axis < 3; ++axis)
        body->position[axis] =
            shifted(body->position[axis], (fraction < 1 ? fraction : 1) * v[axis] * rest, setup);
}

/// Gives `survivor` the mass, momentum, volume and centre of mass of both. `absorbed` stays where it was.
SHARED_FUNCTION void merge(Body* survivor, Body* absorbed, Real time, const Setup* setup) {
    Real r[3];
    Real v[3];
    separation(survivor, absorbed, time, setup, r, v);
    const Real fraction = absorbed->mass / (survivor->mass + absorbed->mass);
    for (int axis = 0; axis < 3; ++axis) {
        deflect(survivor, axis, fraction * v[axis], fraction * r[axis], time, setup);
        deflect(absorbed, axis, -absorbed->velocity[axis], 0, time, setup);
    }
    survivor->mass += absorbed->mass;
    survivor->radius = joint_radius(survivor->radius, absorbed->radius);
    absorbed->mass = absorbed->radius = 0;
}

END_SHARED_CODE

#endif
