// The boundary stage: each axis is open, has walls or is periodic. All code that depends on the kind asks
// this file. A shearing box is periodic on x and y, and shear.h has what it adds.
#ifndef TRIPTYCH_ASTEROIDS_BOUNDARY_H
#define TRIPTYCH_ASTEROIDS_BOUNDARY_H

#include "compute/asteroids/engine/dynamics/shear.h"

BEGIN_SHARED_CODE(asteroids)

/// The bits of `Setup::boundary`. An axis that has neither is open.
#define WALLS_ON(axis) (1U << (axis))
#define PERIODIC_ON(axis) (8U << (axis))

SHARED_FUNCTION bool is_open(const Setup* setup) {
    return setup->boundary == 0;
}

SHARED_FUNCTION bool has_walls_on(const Setup* setup, int axis) {
    return (setup->boundary & WALLS_ON(axis)) != 0;
}

SHARED_FUNCTION bool is_periodic_on(const Setup* setup, int axis) {
    return (setup->boundary & PERIODIC_ON(axis)) != 0;
}

/// Whether any axis has walls.
SHARED_FUNCTION bool has_walls(const Setup* setup) {
    return setup->boundary % PERIODIC_ON(0) != 0;
}

/// Whether any axis is periodic.
SHARED_FUNCTION bool is_periodic(const Setup* setup) {
    return setup->boundary >= PERIODIC_ON(0);
}

SHARED_FUNCTION Real within_half_box(Real gap, const Setup* setup, int axis) {
    const Real size = setup->box_size[axis];
    return fabs(gap) > 0.5F * size ? gap - size * rint(gap / size) : gap;
}

/// The `separation` in a shearing box. It takes the image that is nearest on x, and then on y.
SHARED_FUNCTION void sheared_separation(const Body* a, const Body* b, Real time, const Setup* setup, Real* r,
                                        Real* v) {
    for (int axis = 0; axis < 3; ++axis) v[axis] = b->velocity[axis] - a->velocity[axis];
    Coordinate along = b->position[1] - a->position[1];
    r[0] = gap_between(a->position[0], b->position[0], setup) + v[0] * time;
    if (fabs(r[0]) > 0.5F * setup->box_size[0]) {
        const Real laps = rint(r[0] / setup->box_size[0]);
        const Coordinate boxes = (Coordinate)laps * (setup->box_max[0] - setup->box_min[0]);
        r[0] = gap_between(boxes, b->position[0] - a->position[0], setup) + v[0] * time;
        along -= (Coordinate)laps * shifted(0, setup->shear_shift, setup);
        v[1] -= laps * image_velocity(setup);
    }
    r[1] = within_half_box(gap_to_image(0, along, true, setup, 1) + v[1] * time, setup, 1);
    r[2] = gap_between(a->position[2], b->position[2], setup) + v[2] * time;
}

/// Sets `r` to the vector from `a` to the nearest image of `b` at `time`, and `v` to its rate of change.
SHARED_FUNCTION void separation(const Body* a, const Body* b, Real time, const Setup* setup, Real* r,
                                Real* v) {
    if (is_sheared(setup)) {
        sheared_separation(a, b, time, setup, r, v);
        return;
    }
    for (int axis = 0; axis < 3; ++axis) {
        v[axis] = b->velocity[axis] - a->velocity[axis];
        r[axis] =
            gap_to_image(a->position[axis], b->position[axis], is_periodic_on(setup, axis), setup, axis) +
            v[axis] * time;
        if (is_periodic_on(setup, axis)) r[axis] = within_half_box(r[axis], setup, axis);
    }
}

/// Moves `r` along `v`, from the time `now`, to where another image becomes the nearest, and makes both that
/// image's. Returns the time that takes, or NEVER if it does not happen within `horizon`.
SHARED_FUNCTION Real cross_to_next_image(Real* r, Real* v, Real now, Real horizon, const Setup* setup) {
    Real soonest = NEVER;
    int crossed = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const Real face = v[axis] > 0 ? 0.5F * setup->box_size[axis] : -0.5F * setup->box_size[axis];
        if (!is_periodic_on(setup, axis) || v[axis] == 0 || fabs(r[axis] + v[axis] * horizon) <= fabs(face))
            continue;
        const Real time = (face - r[axis]) / v[axis];
        crossed = time < soonest ? axis : crossed;
        soonest = time < soonest ? time : soonest;
    }
    for (int axis = 0; axis < 3 && soonest != NEVER; ++axis) {
        r[axis] += v[axis] * soonest;
        if (axis == crossed) r[axis] = -r[axis];
    }
    if (is_sheared(setup) && soonest != NEVER && crossed == 0) {
        const Real laps = v[0] > 0 ? 1 : -1;
        r[1] = within_half_box(r[1] - laps * shear_shift_at(now + soonest, setup), setup, 1);
        v[1] -= laps * image_velocity(setup);
    }
    return larger(soonest, 0);
}

/// How far a body is from touching the wall that it moves towards. Negative if it is in it.
SHARED_FUNCTION Real clearance(const Body* body, const Setup* setup, int axis) {
    return (body->velocity[axis] > 0 ? gap_between(body->position[axis], setup->box_max[axis], setup)
                                     : gap_between(setup->box_min[axis], body->position[axis], setup)) -
           body->radius;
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

/// Brings a body that has drifted out of the box back into it, on one axis; x must come before y. In a
/// shearing box, its position must be of the moment that `shear_shift` describes.
SHARED_FUNCTION void apply_boundary(Body* body, const Setup* setup, int axis) {
    if (axis == 0 && is_sheared(setup)) wrap_across_shear(body, 0, setup);
    if (is_periodic_on(setup, axis))
        body->position[axis] = wrapped_into_box(body->position[axis], setup, axis);
    if (has_walls_on(setup, axis)) fold_between_walls(body, setup, axis);
}

END_SHARED_CODE

#endif
