// How the cpu engine predicts the contacts of later steps, and enters them in its schedule.
#pragma once

#include "compute/asteroids/engine/collision/step_buffers.h"
#include "compute/asteroids/engine/collision/time_of_impact.h"
#include "compute/asteroids/engine/cpu/contact_schedule.hpp"

namespace triptych::asteroids {

/// A time no later than two bodies' first contact between `time` and the horizon; NEVER only if they have
/// none. Each step on the way rounds their positions, so it takes them to be a little larger.
SHARED_FUNCTION double conservative_impact_time(const Body& a, const Body& b, double time,
                                                const Setup& setup) {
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
    const double slack = PREDICTION_TRAVEL_MARGIN * travel + PREDICTION_POSITION_MARGIN * spread;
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
    if (miss > radii * radii && (keeps_image || !is_periodic(&setup))) return NEVER;
    if (dot_3(r, r) <= radii * radii && (setup.merges != 0 || dot_3(r, v) <= slack * sqrt(dot_3(v, v))))
        return time;
    // `time_of_impact` would give up on the images.
    if (is_periodic(&setup) && travel > 0.5 * MAX_IMAGES * std::ranges::min(setup.box_size)) return time;
    return time_of_impact(r, v, radii, 0, time, setup.horizon, false, &setup);
}

SHARED_FUNCTION void schedule_pair(const StepBuffers& buffers, const ContactSchedule& schedule, u32 a,
                                   u32 b) {
    schedule.note(a, b, conservative_impact_time(buffers.bodies[a], buffers.bodies[b], 0, *buffers.setup), 0);
}

SHARED_FUNCTION void schedule_wall(const StepBuffers& buffers, const ContactSchedule& schedule, u32 index,
                                   u32 least_delay) {
    if (!has_obstacles(buffers.setup)) return;
    const Contact contact =
        wall_contact(&buffers.bodies[index], 0, buffers.setup->horizon, buffers.setup, buffers.attractors);
    schedule.note(index, index, larger(contact.priority, 0), least_delay);
}

}  // namespace triptych::asteroids
