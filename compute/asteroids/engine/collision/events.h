// The record that collisions leave: their count, the events of the collision log, and the marks on bodies.
#ifndef TRIPTYCH_ASTEROIDS_EVENTS_H
#define TRIPTYCH_ASTEROIDS_EVENTS_H

#include "compute/asteroids/engine/collision/step_buffers.h"
#include "compute/asteroids/engine/dynamics/boundary.h"

BEGIN_SHARED_CODE(asteroids)

/// Adds an event to the log. One that does not fit the buffer is still counted.
SHARED_FUNCTION void add_event(const StepBuffers* buffers, Real time, const Real* velocity, Real closing,
                               u32 one_id, u32 other_id) {
    const Event event = {time, sqrt(dot_3(velocity, velocity)), one_id < other_id ? one_id : other_id,
                         one_id < other_id ? other_id : one_id, closing};
    const u32 at = ATOMIC_ADD(&buffers->counters[EVENT_COUNT], 1U);
    if (at < buffers->setup->event_capacity) buffers->events[at] = event;
}

/// Notes that two bodies meet, if events are being logged. `b` may stand for an attractor.
SHARED_FUNCTION void note_event(const StepBuffers* buffers, u32 a, u32 b, Real time) {
    if (buffers->setup->event_capacity == 0) return;
    Real v[3];
    for (int axis = 0; axis < 3; ++axis)
        v[axis] =
            (b < FIRST_WALL ? buffers->bodies[b].velocity[axis] : 0) - buffers->bodies[a].velocity[axis];
    Real closing = 0;
    if (b < FIRST_WALL) {
        const Body one = buffers->bodies[a];
        const Body other = buffers->bodies[b];
        Real r[3];
        separation(&one, &other, time, buffers->setup, r, v);
        if (dot_3(r, r) > 0) closing = -dot_3(r, v) / sqrt(dot_3(r, r));
    }
    add_event(buffers, time, v, closing, buffers->ids[a], b < FIRST_WALL ? buffers->ids[b] : NOBODY);
}

/// Counts a collision and notes its event. Call it while the two still have their old velocities.
SHARED_FUNCTION void count_collision(const StepBuffers* buffers, u32 a, u32 b, Real time) {
    ATOMIC_ADD(buffers->collisions, 1U);
    note_event(buffers, a, b, time);
}

/// Marks a body as hit. It is atomic, since many may pass through one body at once.
SHARED_FUNCTION void mark_passing(const StepBuffers* buffers, u32 index) {
    GLOBAL Mark* mark = &buffers->columns.mark[buffers->ids[index]];
    ATOMIC_ADD(&mark->hits, 1U);
    ATOMIC_EXCHANGE(&mark->step, buffers->setup->step + 1);
}

END_SHARED_CODE

#endif
