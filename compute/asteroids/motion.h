// One body's motion, and the contact of two. Only basic IEEE arithmetic, so every device gets the same bits.
#ifndef TRIPTYCH_ASTEROIDS_MOTION_H
#define TRIPTYCH_ASTEROIDS_MOTION_H

#include "compute/asteroids/records.h"

BEGIN_SHARED_CODE(asteroids)

#define NEVER 1e300
/// A pair whose relative path crosses the periodic box more often than this in a step is followed no further.
#define MAX_IMAGES 1024
/// Squared. A slower approach, relative to the bodies' speeds, is rounding.
#define LEAST_APPROACH 1e-26

SHARED_FUNCTION double dot_3(const double* a, const double* b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// Half a step of the attractors' pull: the kick of a leapfrog.
SHARED_FUNCTION void kick(Body* body, const Setup* setup, GLOBAL const Attractor* attractors) {
    for (u32 i = 0; i < setup->attractors; ++i) {
        double towards[3];
        for (int axis = 0; axis < 3; ++axis)
            towards[axis] = attractors[i].position[axis] - body->position[axis];
        const double squared = dot_3(towards, towards);
        if (squared == 0) continue;
        const double factor = 0.5 * setup->dt * attractors[i].gm / (squared * sqrt(squared));
        for (int axis = 0; axis < 3; ++axis) body->velocity[axis] += towards[axis] * factor;
    }
}

/// Mirrors a body that went through a wall back inside, as often as it takes.
SHARED_FUNCTION void fold_between_walls(Body* body, const Setup* setup, int axis) {
    const double low = setup->box_min[axis] + body->radius;
    const double room = setup->box_size[axis] - 2 * body->radius;
    const double offset = body->position[axis] - low;
    const bool is_leaving =
        (offset < 0 && body->velocity[axis] < 0) || (offset > room && body->velocity[axis] > 0);
    if (!is_leaving) return;
    const double crossings = floor(offset / room);
    const double rest = offset - crossings * room;
    const bool mirrored = crossings != 2 * floor(0.5 * crossings);
    body->position[axis] = low + (mirrored ? room - rest : rest);
    if (mirrored) body->velocity[axis] = -body->velocity[axis];
}

SHARED_FUNCTION void wrap_into_box(Body* body, const Setup* setup, int axis) {
    const double offset = body->position[axis] - setup->box_min[axis];
    if (offset >= 0 && offset < setup->box_size[axis]) return;
    const double rest = offset - floor(offset / setup->box_size[axis]) * setup->box_size[axis];
    body->position[axis] = setup->box_min[axis] + (rest >= 0 && rest < setup->box_size[axis] ? rest : 0.0);
}

/// The drift and the second kick.
SHARED_FUNCTION void end_step(Body* body, const Setup* setup, GLOBAL const Attractor* attractors) {
    for (int axis = 0; axis < 3; ++axis) {
        body->position[axis] += body->velocity[axis] * setup->dt;
        if (setup->boundary == BOUNDARY_PERIODIC) wrap_into_box(body, setup, axis);
        if (setup->boundary == BOUNDARY_WALLS) fold_between_walls(body, setup, axis);
    }
    kick(body, setup, attractors);
}

/// From `a` to the nearest image of `b` at `time`, and the velocity of that.
SHARED_FUNCTION void separation(const Body* a, const Body* b, double time, const Setup* setup, double* r,
                                double* v) {
    for (int axis = 0; axis < 3; ++axis) {
        v[axis] = b->velocity[axis] - a->velocity[axis];
        r[axis] = (b->position[axis] - a->position[axis]) + v[axis] * time;
        if (setup->boundary == BOUNDARY_PERIODIC && fabs(r[axis]) > 0.5 * setup->box_size[axis]) {
            r[axis] -= setup->box_size[axis] * rint(r[axis] / setup->box_size[axis]);
        }
    }
}

SHARED_FUNCTION bool overlap(const Body* a, const Body* b, const Setup* setup) {
    double r[3];
    double v[3];
    separation(a, b, 0.0, setup, r, v);
    return dot_3(r, r) < (a->radius + b->radius) * (a->radius + b->radius);
}

/// The time until spheres at `r`, closing at `v`, touch. 0 if they overlap and approach.
SHARED_FUNCTION double time_to_touch(const double* r, const double* v, double radii, double speeds_squared) {
    const double closing = dot_3(r, v);
    const double squared = dot_3(r, r);
    if (closing >= 0 || closing * closing <= LEAST_APPROACH * squared * speeds_squared) return NEVER;
    const double gap = squared - radii * radii;
    if (gap <= 0) return 0.0;
    const double discriminant = closing * closing - dot_3(v, v) * gap;
    return discriminant > 0 && radii > 0 ? gap / (sqrt(discriminant) - closing) : NEVER;
}

/// Moves `r` along `v` to where another image becomes the nearest, and returns the time that takes. NEVER if
/// it does not happen within `horizon`.
SHARED_FUNCTION double cross_to_next_image(double* r, const double* v, double horizon, const Setup* setup) {
    double soonest = NEVER;
    int crossed = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const double face = v[axis] > 0 ? 0.5 * setup->box_size[axis] : -0.5 * setup->box_size[axis];
        if (v[axis] == 0 || fabs(r[axis] + v[axis] * horizon) <= fabs(face)) continue;
        const double time = (face - r[axis]) / v[axis];
        crossed = time < soonest ? axis : crossed;
        soonest = time < soonest ? time : soonest;
    }
    for (int axis = 0; axis < 3 && soonest != NEVER; ++axis) {
        r[axis] += v[axis] * soonest;
        if (axis == crossed) r[axis] = -r[axis];
    }
    return soonest < 0 ? 0.0 : soonest;
}

/// When the two first touch between `time` and the step's end, or NEVER. The same bits whichever is `a`.
/// With `just_met` their nearest images are passed over.
SHARED_FUNCTION double contact_time(const Body* a, const Body* b, double time, bool just_met,
                                    const Setup* setup) {
    double r[3];
    double v[3];
    separation(a, b, time, setup, r, v);
    const double speeds_squared = dot_3(a->velocity, a->velocity) + dot_3(b->velocity, b->velocity);
    for (int image = 0; image < MAX_IMAGES; ++image) {
        const double horizon = setup->dt - time;
        const double touch =
            just_met && image == 0 ? NEVER : time_to_touch(r, v, a->radius + b->radius, speeds_squared);
        const double leave =
            setup->boundary == BOUNDARY_PERIODIC ? cross_to_next_image(r, v, horizon, setup) : NEVER;
        if (touch <= horizon && touch <= leave) return time + touch;
        if (leave == NEVER) break;
        time += leave;
    }
    return NEVER;
}

/// The first wall that the body touches between `time` and the step's end.
SHARED_FUNCTION Choice wall_contact(const Body* body, double time, const Setup* setup) {
    Choice choice = {NEVER, NOBODY, 0};
    for (u32 axis = 0; axis < 3 && setup->boundary == BOUNDARY_WALLS; ++axis) {
        const double speed = body->velocity[axis];
        const double wall =
            setup->box_min[axis] + (speed > 0 ? setup->box_size[axis] - body->radius : body->radius);
        const double distance = wall - body->position[axis];
        if (speed == 0 || (speed > 0 ? distance > speed * setup->dt : distance < speed * setup->dt)) continue;
        const double touch = distance / speed > time ? distance / speed : time;
        if (touch >= choice.time) continue;
        choice.time = touch;
        choice.partner = FIRST_WALL + axis;
    }
    return choice;
}

SHARED_FUNCTION void change_velocity(Body* body, int axis, double change, double time) {
    body->velocity[axis] += change;
    body->position[axis] -= change * time;
}

SHARED_FUNCTION void bounce(Body* a, Body* b, double time, const Setup* setup) {
    double r[3];
    double v[3];
    separation(a, b, time, setup, r, v);
    const double squared = dot_3(r, r);
    if (squared == 0) return;
    const double push = (1 + setup->restitution) * dot_3(r, v) / squared;
    const double share_a = push * (b->mass / (a->mass + b->mass));
    const double share_b = push * (a->mass / (a->mass + b->mass));
    for (int axis = 0; axis < 3; ++axis) {
        change_velocity(a, axis, share_a * r[axis], time);
        change_velocity(b, axis, -share_b * r[axis], time);
    }
}

END_SHARED_CODE

#endif
