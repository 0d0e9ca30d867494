// How the cpu engine enters the contacts of later steps in its calendar.
#pragma once

#include "compute/asteroids/engine/collision/contact.h"
#include "compute/asteroids/engine/collision/field.h"
#include "compute/asteroids/engine/cpu/calendar.hpp"

namespace triptych::asteroids {

/// No later than when two bodies first have a contact between `time` and the horizon; NEVER only if they have
/// none. Each step on the way rounds their positions, so it takes them to be a little larger.
SHARED_FUNCTION double foresee(const Body& a, const Body& b, double time, const Setup& setup) {
    if (is_gone(&a) || is_gone(&b)) return NEVER;
    double r[3];
    double v[3];
    separation(&a, &b, time, &setup, r, v);
    double travel = 0;
    double spread = a.radius + b.radius;
    for (int axis = 0; axis < 3; ++axis) {
        travel += (fabs(a.velocity[axis]) + fabs(b.velocity[axis])) * setup.horizon;
        spread += fabs(a.position[axis]) + fabs(b.position[axis]);
    }
    const double slack = 1e-11 * travel + 1e-13 * spread;
    const double radii = a.radius + b.radius + slack;
    // Nearly all pairs stay clear of each other, and of the box's half width.
    const double duration = setup.horizon - time;
    const double nearest = std::min(std::max(-dot_3(r, v), 0.0) / (dot_3(v, v) + 1e-300), duration);
    double miss = 0;
    bool keeps_image = true;
    for (int axis = 0; axis < 3; ++axis) {
        miss += (r[axis] + v[axis] * nearest) * (r[axis] + v[axis] * nearest);
        keeps_image &= fabs(r[axis] + v[axis] * duration) < 0.5 * setup.box_size[axis];
    }
    if (miss > radii * radii && (keeps_image || setup.boundary != BOUNDARY_PERIODIC)) return NEVER;
    if (dot_3(r, r) <= radii * radii && (is_buried(&a, &b, dot_3(r, r), time) || setup.merges != 0 ||
                                         setup.has_floor != 0 || dot_3(r, v) <= slack * sqrt(dot_3(v, v))))
        return time;
    // `first_touch` would give up on the images.
    if (setup.boundary == BOUNDARY_PERIODIC && travel > 0.5 * MAX_IMAGES * std::ranges::min(setup.box_size))
        return time;
    return first_touch(r, v, radii, 0, time, setup.horizon, false, &setup);
}

SHARED_FUNCTION void foresee_pair(const Field& field, const Calendar& calendar, u32 a, u32 b) {
    calendar.note(a, b, foresee(field.bodies[a], field.bodies[b], 0, *field.setup), 0);
}

SHARED_FUNCTION void foresee_wall(const Field& field, const Calendar& calendar, u32 index, u32 least_wait) {
    if (field.setup->boundary != BOUNDARY_WALLS) return;
    const Choice contact = wall_contact(&field.bodies[index], 0, field.setup->horizon, field.setup);
    calendar.note(index, index, larger(contact.rank, 0), least_wait);
}

}  // namespace triptych::asteroids
