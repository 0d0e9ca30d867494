// The narrow phase: the exact test of a pair that the broad phase has found, and what a search does with the
// contact.
#ifndef TRIPTYCH_ASTEROIDS_NARROW_PHASE_H
#define TRIPTYCH_ASTEROIDS_NARROW_PHASE_H

#include "compute/asteroids/engine/collision/events.h"
#include "compute/asteroids/engine/collision/search.h"
#include "compute/asteroids/engine/collision/time_of_impact.h"

BEGIN_SHARED_CODE(asteroids)

/// How much of the step has passed at a contact of this priority, from 0 to 1.
SHARED_FUNCTION float fraction_of_step(Real priority, const Setup* setup) {
    return priority < setup->dt ? (float)(larger(priority, 0) / setup->dt) : 1;
}

SHARED_FUNCTION void note_obstacle(Search* search, Real priority) {
    search->obstacle = priority < search->obstacle ? priority : search->obstacle;
}

/// Keeps the more urgent of two contacts. Of equal ones a wall goes first, and then the lower id.
SHARED_FUNCTION void keep_more_urgent(const StepBuffers* buffers, Contact* best, Real priority, u32 other) {
    const u32 rival = best->partner;
    if (priority < best->priority ||
        (priority == best->priority && rival < FIRST_WALL && buffers->ids[other] < buffers->ids[rival])) {
        best->priority = priority;
        best->partner = other;
    }
}

/// Tests the searching body exactly against another, and acts as the search's purpose says. Returns whether
/// they have a contact in this step.
SHARED_FUNCTION bool examine_pair(const StepBuffers* buffers, Search* search, u32 other) {
    const u32 index = search->index;
    const Body body = buffers->bodies[index];
    const Body other_body = buffers->bodies[other];
    if (search->purpose == SEARCH_OVERLAPS) {
        if (overlap(&body, &other_body, buffers->setup)) note_event(buffers, index, other, 0);
        return false;
    }

    const bool has_history = search->round != 0;
    const Real priority =
        contact_priority(&body, &other_body, has_history ? on_paths_since(buffers, index, other) : 0,
                         has_history && have_just_met(buffers, index, other), buffers->setup);
    if (priority == NEVER || (has_history && have_bounced(buffers, index, other, JAMMED_AFTER_BOUNCES)))
        return false;

    if (search->purpose == SEARCH_ACTIVATE) {
        activate(buffers, index);
        activate(buffers, other);
    } else if (search->purpose == SEARCH_CHOOSE) {
        // Light impactors act without being chosen.
        const bool is_light = is_much_lighter(other_body.mass, body.mass);
        if (search->requests_rechecks != 0 && is_light) request_recheck(buffers, other, search->round);
        if (!is_light) note_obstacle(search, priority);
        keep_more_urgent(buffers, &search->best, priority, other);
    } else if (priority > 0 && search->purpose == SEARCH_PASSING) {
        count_collision(buffers, index, other, priority);
        mark_passing(buffers, index);
        mark_passing(buffers, other);
    } else if (priority > 0) {
        note_event(buffers, index, other, priority);
    }
    return true;
}

END_SHARED_CODE

#endif
