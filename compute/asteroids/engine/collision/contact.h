// When two bodies, or a body and a wall, touch, and what that does to them.
#ifndef TRIPTYCH_ASTEROIDS_CONTACT_H
#define TRIPTYCH_ASTEROIDS_CONTACT_H

#include "compute/asteroids/engine/dynamics/motion.h"

BEGIN_SHARED_CODE(asteroids)

/// A pair whose relative path crosses the periodic box more often than this in a step is followed no further.
#define MAX_IMAGES 1024

/// From `a` to the nearest image of `b` at `time`, and the velocity of that.
SHARED_FUNCTION void separation(const Body* a, const Body* b, Real time, const Setup* setup, Real* r,
                                Real* v) {
    for (int axis = 0; axis < 3; ++axis) {
        v[axis] = b->velocity[axis] - a->velocity[axis];
        r[axis] = gap_to_image(a->position[axis], b->position[axis], setup, axis) + v[axis] * time;
        if (setup->boundary == BOUNDARY_PERIODIC && fabs(r[axis]) > 0.5F * setup->box_size[axis]) {
            r[axis] -= setup->box_size[axis] * rint(r[axis] / setup->box_size[axis]);
        }
    }
}

SHARED_FUNCTION bool overlap(const Body* a, const Body* b, const Setup* setup) {
    Real r[3];
    Real v[3];
    separation(a, b, 0, setup, r, v);
    return !is_gone(a) && !is_gone(b) && dot_3(r, r) < (a->radius + b->radius) * (a->radius + b->radius);
}

/// The time until spheres at `r`, closing at `v`, touch. 0 if they overlap and approach.
SHARED_FUNCTION Real time_to_touch(const Real* r, const Real* v, Real radii, Real speeds_squared) {
    const Real closing = dot_3(r, v);
    const Real squared = dot_3(r, r);
    if (closing >= 0 || closing * closing <= LEAST_APPROACH * squared * speeds_squared) return NEVER;
    const Real gap = squared - radii * radii;
    if (gap <= 0) return 0;
    // The cross product keeps the digits that closing^2 - v^2 gap loses when the two are far apart.
    const Real miss[3] = {r[1] * v[2] - r[2] * v[1], r[2] * v[0] - r[0] * v[2], r[0] * v[1] - r[1] * v[0]};
    const Real discriminant = dot_3(v, v) * (radii * radii) - dot_3(miss, miss);
    return discriminant > 0 ? gap / (sqrt(discriminant) - closing) : NEVER;
}

/// Moves `r` along `v` to where another image becomes the nearest, and returns the time that takes. NEVER if
/// it does not happen within `horizon`.
SHARED_FUNCTION Real cross_to_next_image(Real* r, const Real* v, Real horizon, const Setup* setup) {
    Real soonest = NEVER;
    int crossed = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const Real face = v[axis] > 0 ? 0.5F * setup->box_size[axis] : -0.5F * setup->box_size[axis];
        if (v[axis] == 0 || fabs(r[axis] + v[axis] * horizon) <= fabs(face)) continue;
        const Real time = (face - r[axis]) / v[axis];
        crossed = time < soonest ? axis : crossed;
        soonest = time < soonest ? time : soonest;
    }
    for (int axis = 0; axis < 3 && soonest != NEVER; ++axis) {
        r[axis] += v[axis] * soonest;
        if (axis == crossed) r[axis] = -r[axis];
    }
    return larger(soonest, 0);
}

/// When spheres that are at `r` at `time` first touch, up to `until`, or NEVER. With `just_met` their nearest
/// images are passed over. It changes `r`.
SHARED_FUNCTION Real first_touch(Real* r, const Real* v, Real radii, Real speeds_squared, Real time,
                                 Real until, bool just_met, const Setup* setup) {
    for (int image = 0; image < MAX_IMAGES; ++image) {
        const Real horizon = until - time;
        const Real touch = just_met && image == 0 ? NEVER : time_to_touch(r, v, radii, speeds_squared);
        const Real leave =
            setup->boundary == BOUNDARY_PERIODIC ? cross_to_next_image(r, v, horizon, setup) : NEVER;
        if (touch <= horizon && touch <= leave) return time + touch;
        if (leave == NEVER) break;
        time += leave;
    }
    return NEVER;
}

/// Bodies may rest this deep in each other. Without that, a pile would bounce for ever.
SHARED_FUNCTION Real resting_depth(const Body* a, const Body* b) {
    return 0x1p-9F * (a->radius < b->radius ? a->radius : b->radius);
}

/// Whether two bodies are sinking into each other in a pile on a floor. Rounds of bounces hand a heavy body's
/// weight down through light ones too slowly, so there each is stopped as if the floor held the other, and
/// the upper is lifted off the lower.
SHARED_FUNCTION bool is_crushed(const Body* a, const Body* b, Real squared_distance, const Setup* setup) {
    const Real least = a->radius + b->radius - 8 * resting_depth(a, b);
    return setup->has_floor != 0 && squared_distance > 0 && squared_distance < least * least;
}

/// Whether two bodies are deep in each other at the time of one's bounce. Then that bounce came first in the
/// rounds, though their own contact was due before it.
SHARED_FUNCTION bool is_buried(const Body* a, const Body* b, Real squared_distance, Real time) {
    const Real least = a->radius + b->radius - 64 * resting_depth(a, b);
    return time > 0 && squared_distance > 0 && squared_distance < least * least;
}

/// The cosine of the angle between "up" at a body and `r`, which is `distance` long.
SHARED_FUNCTION Real steepness(const Body* body, const Real* r, Real distance, const Setup* setup) {
    Real up[3];
    const Real height = sqrt(offset_to(setup->nadir, body->position, setup, up));
    return height > 0 ? dot_3(up, r) / (height * distance) : 0;
}

/// The contact of two bodies between `time` and the step's end, lowest first, or NEVER. The same bits
/// whichever is `a`. It is the time at which they touch; but if they press into each other already, it is
/// minus the depth that they would reach, so that a pile mends its worst contacts first.
SHARED_FUNCTION Real contact_rank(const Body* a, const Body* b, Real time, bool just_met,
                                  const Setup* setup) {
    if (is_gone(a) || is_gone(b)) return NEVER;
    Real r[3];
    Real v[3];
    separation(a, b, time, setup, r, v);
    const Real radii = a->radius + b->radius;
    const Real squared = dot_3(r, r);
    const Real closing = dot_3(r, v);
    if (setup->merges != 0 && squared < radii * radii) return time;
    const Real speeds_squared = dot_3(a->velocity, a->velocity) + dot_3(b->velocity, b->velocity);
    const Real touch = squared < radii * radii && !just_met &&
                               (is_crushed(a, b, squared, setup) || is_buried(a, b, squared, time))
                           ? time
                           : first_touch(r, v, radii, speeds_squared, time, setup->dt, just_met, setup);
    if (touch != time || setup->merges != 0) return touch;
    const Real distance = sqrt(squared);
    const Real depth = (radii - distance) + larger(-closing, 0) / distance * (setup->dt - time);
    return depth > resting_depth(a, b) ? -depth : NEVER;
}

/// How far a body is from touching the wall that it moves towards. Negative if it is in it.
SHARED_FUNCTION Real clearance(const Body* body, const Setup* setup, int axis) {
    return (body->velocity[axis] > 0 ? gap_between(body->position[axis], setup->box_max[axis], setup)
                                     : gap_between(setup->box_min[axis], body->position[axis], setup)) -
           body->radius;
}

/// The most urgent contact of a body with a wall between `time` and `until`.
SHARED_FUNCTION Choice wall_contact(const Body* body, Real time, Real until, const Setup* setup) {
    Choice choice = {NEVER, NOBODY, 0};
    for (int axis = 0; axis < 3 && setup->boundary == BOUNDARY_WALLS; ++axis) {
        const Real speed = fabs(body->velocity[axis]);
        const Real distance = clearance(body, setup, axis);
        if (speed == 0 || distance >= speed * until || setup->box_size[axis] <= 2 * body->radius) continue;
        const Real rank = distance / speed > time ? distance / speed : distance - speed * until;
        if (rank >= choice.rank) continue;
        choice.rank = rank;
        choice.partner = FIRST_WALL + (u32)axis;
    }
    return choice;
}

/// From `time` on, the body is `shift` further and `change` faster along the axis.
SHARED_FUNCTION void deflect(Body* body, int axis, Real change, Real shift, Real time, const Setup* setup) {
    body->velocity[axis] += change;
    body->position[axis] = shifted(body->position[axis], shift - change * time, setup);
}

/// A body that is in the wall is also lifted out of it.
SHARED_FUNCTION void bounce_off_wall(Body* body, u32 wall, Real time, const Setup* setup) {
    for (int axis = 0; axis < 3; ++axis) {
        if (FIRST_WALL + (u32)axis != wall) continue;
        const Real speed = body->velocity[axis];
        const Real depth = larger(fabs(speed) * time - clearance(body, setup, axis), 0);
        deflect(body, axis, -2 * speed, speed > 0 ? -depth : depth, time, setup);
    }
}

/// Bodies that press into each other are also moved apart around their centre of mass, which adds no speed.
SHARED_FUNCTION void bounce(Body* a, Body* b, Real time, bool presses, const Setup* setup) {
    Real r[3];
    Real v[3];
    separation(a, b, time, setup, r, v);
    const Real squared = dot_3(r, r);
    if (squared == 0) return;
    const Real push = -(1 + setup->restitution) * larger(-dot_3(r, v), 0) / squared;
    Real share_a = b->mass / (a->mass + b->mass);
    Real share_b = a->mass / (a->mass + b->mass);
    Real push_a = push * share_a;
    Real push_b = -push * share_b;
    Real lift = 0;
    if (presses) {
        const Real distance = sqrt(squared);
        lift = larger((a->radius + b->radius - 0.5F * resting_depth(a, b)) / distance - 1, 0);
        if (is_crushed(a, b, squared, setup)) {
            share_b = 0.5F + 0.5F * steepness(a, r, distance, setup);
            share_a = 1 - share_b;
            push_a = -(1 + setup->restitution) * larger(dot_3(r, a->velocity), 0) / squared;
            push_b = (1 + setup->restitution) * larger(-dot_3(r, b->velocity), 0) / squared;
        }
    }
    for (int axis = 0; axis < 3; ++axis) {
        deflect(a, axis, push_a * r[axis], -lift * share_a * r[axis], time, setup);
        deflect(b, axis, push_b * r[axis], lift * share_b * r[axis], time, setup);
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
    const Real harmless = 0.125F * (body->radius < other_radius ? body->radius : other_radius);
    if (dot_3(v, v) * rest * rest <= harmless * harmless) return;
    const Real share = larger(-dot_3(body->velocity, v) / dot_3(v, v), 0);
    for (int axis = 0; axis < 3; ++axis)
        body->position[axis] = shifted(body->position[axis], (share < 1 ? share : 1) * v[axis] * rest, setup);
}

/// The radius of a ball with the volume of two. Newton's method, since libraries round cube roots
/// differently.
SHARED_FUNCTION Real joint_radius(Real first, Real second) {
    const Real large = larger(first, second);
    if (large == 0) return 0;
    const Real ratio = (first < second ? first : second) / large;
    const Real volume = 1 + ratio * ratio * ratio;
    Real root = 0.75F + 0.25F * volume;
    for (int turn = 0; turn < 4; ++turn) root -= (root - volume / (root * root)) / 3;
    return large * root;
}

/// `taker` gets the mass, momentum, volume and centre of mass of both. `taken` stays where it was.
SHARED_FUNCTION void merge(Body* taker, Body* taken, Real time, const Setup* setup) {
    Real r[3];
    Real v[3];
    separation(taker, taken, time, setup, r, v);
    const Real share = taken->mass / (taker->mass + taken->mass);
    for (int axis = 0; axis < 3; ++axis) {
        deflect(taker, axis, share * v[axis], share * r[axis], time, setup);
        deflect(taken, axis, -taken->velocity[axis], 0, time, setup);
    }
    taker->mass += taken->mass;
    taker->radius = joint_radius(taker->radius, taken->radius);
    taken->mass = taken->radius = 0;
}

END_SHARED_CODE

#endif
