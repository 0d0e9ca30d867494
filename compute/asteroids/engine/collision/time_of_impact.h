// The geometry of the narrow phase: when two bodies, or a body and a wall, first touch along their straight
// paths, and how urgent that contact is.
#ifndef TRIPTYCH_ASTEROIDS_TIME_OF_IMPACT_H
#define TRIPTYCH_ASTEROIDS_TIME_OF_IMPACT_H

#include "compute/asteroids/engine/dynamics/boundary.h"

BEGIN_SHARED_CODE(asteroids)

SHARED_FUNCTION bool overlap(const Body* a, const Body* b, const Setup* setup) {
    Real r[3];
    Real v[3];
    separation(a, b, 0, setup, r, v);
    return !is_gone(a) && !is_gone(b) && dot_3(r, r) < (a->radius + b->radius) * (a->radius + b->radius);
}

/// The time until two spheres touch that are `r` apart and have the relative velocity `v`. 0 if they overlap
/// and approach, and NEVER if they miss.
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

/// When two spheres that are `r` apart at `time` first touch, through any periodic image and up to `until`,
/// or NEVER. With `just_met` their nearest images are passed over. It changes `r` and `v`.
SHARED_FUNCTION Real time_of_impact(Real* r, Real* v, Real radii, Real speeds_squared, Real time, Real until,
                                    bool just_met, const Setup* setup) {
    for (int image = 0; image < MAX_IMAGES; ++image) {
        const Real horizon = until - time;
        const Real touch = just_met && image == 0 ? NEVER : time_to_touch(r, v, radii, speeds_squared);
        const Real leave = is_periodic(setup) ? cross_to_next_image(r, v, time, horizon, setup) : NEVER;
        if (touch <= horizon && touch <= leave) return time + touch;
        if (leave == NEVER) break;
        time += leave;
    }
    return NEVER;
}

/// How deep two bodies may rest in each other.
SHARED_FUNCTION Real penetration_slop(const Body* a, const Body* b) {
    return PENETRATION_SLOP * (a->radius < b->radius ? a->radius : b->radius);
}

/// The priority of two bodies' contact between `time` and the step's end: the lowest is the most urgent, and
/// NEVER is no contact. It is their time of impact; but if they press into each other already, it is minus
/// the depth that they would reach, so that the worst go first. The bits do not depend on
/// which is `a`.
SHARED_FUNCTION Real contact_priority(const Body* a, const Body* b, Real time, bool just_met,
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
    const Real touch = time_of_impact(r, v, radii, speeds_squared, time, setup->dt, just_met, setup);
    if (touch != time || setup->merges != 0) return touch;
    const Real distance = sqrt(squared);
    const Real depth = (radii - distance) + larger(-closing, 0) / distance * (setup->dt - time);
    return depth > penetration_slop(a, b) ? -depth : NEVER;
}

/// An attractor as a body that nothing moves.
SHARED_FUNCTION Body body_of_attractor(GLOBAL const Attractor* attractor) {
    const Body body = {{attractor->position[0], attractor->position[1], attractor->position[2]},
                       attractor->radius,
                       {0, 0, 0},
                       1};
    return body;
}

/// Whether there is anything for `wall_contact` to find.
SHARED_FUNCTION bool has_obstacles(const Setup* setup) {
    return has_walls(setup) || setup->solids != 0;
}

/// The most urgent contact of a body with a wall or a solid attractor between `time` and `until`.
SHARED_FUNCTION Contact wall_contact(const Body* body, Real time, Real until, const Setup* setup,
                                     GLOBAL const Attractor* attractors) {
    Contact contact = {NEVER, NOBODY, 0};
    for (int axis = 0; axis < 3 && has_walls(setup); ++axis) {
        const Real speed = fabs(body->velocity[axis]);
        const Real distance = clearance(body, setup, axis);
        if (!has_walls_on(setup, axis) || speed == 0 || distance >= speed * until ||
            setup->box_size[axis] <= 2 * body->radius)
            continue;
        const Real priority = distance / speed > time ? distance / speed : distance - speed * until;
        if (priority >= contact.priority) continue;
        contact.priority = priority;
        contact.partner = FIRST_WALL + (u32)axis;
    }
    for (u32 index = 0; index < setup->solids && !is_gone(body); ++index) {
        const Body solid = body_of_attractor(&attractors[index]);
        Real r[3];
        Real v[3];
        separation(body, &solid, time, setup, r, v);
        const Real radii = body->radius + solid.radius;
        const bool is_swallowed = setup->is_absorbed != 0 && dot_3(r, r) < radii * radii;
        const Real priority = is_swallowed ? time : time + time_to_touch(r, v, radii, dot_3(v, v));
        if (solid.radius == 0 || priority > until || priority >= contact.priority) continue;
        contact.priority = priority;
        contact.partner = FIRST_SOLID + index;
    }
    return contact;
}

END_SHARED_CODE

#endif
