// Finds what happens to a body within one step of the Kepler method: least distances, contacts with planets,
// and falls into the centre. Looking changes nothing, so a path does not depend on whether approaches are
// logged.
#ifndef TRIPTYCH_ASTEROIDS_ENCOUNTERS_H
#define TRIPTYCH_ASTEROIDS_ENCOUNTERS_H

#include "compute/asteroids/engine/orbits/orbiter.h"

BEGIN_SHARED_CODE(asteroids)

/// Where events go. `count` may pass the capacity.
typedef struct {
    GLOBAL OrbitEvent* events;
    GLOBAL u32* count;
    u32 capacity;
} EventLog;

/// A body's path through one step, as the quintic with its position, velocity and acceleration at both ends.
typedef struct {
    double terms[6][3];  ///< in the fraction of the step
    Motion end;
    Motion start;
    double duration;
    u64 tick, ticks;
} Arc;

SHARED_FUNCTION Motion motion_of_orbiter(const Orbiter* body) {
    const Motion motion = {{body->position[0], body->position[1], body->position[2]},
                           {body->velocity[0], body->velocity[1], body->velocity[2]}};
    return motion;
}

SHARED_FUNCTION double total_acceleration(const Orbiter* body, const OrbitSetup* setup, int axis) {
    double r[3];
    const double squared = lanes_offset(setup->centre, body->position, r);
    return body->gravity[axis] - setup->felt_gm * r[axis] / (squared * sqrt(squared));
}

SHARED_FUNCTION Arc arc_between(const Orbiter* before, const Orbiter* after, u64 tick, u64 ticks,
                                const LegView* view) {
    Arc arc;
    arc.start = motion_of_orbiter(before);
    arc.end = motion_of_orbiter(after);
    arc.duration = (double)ticks * LEGS_PER_TICK * view->leg->length;
    arc.tick = tick;
    arc.ticks = ticks;
    for (int axis = 0; axis < 3; ++axis) {
        const double speed = before->velocity[axis] * arc.duration;
        const double bend = total_acceleration(before, view->setup, axis) * arc.duration * arc.duration;
        const double way = after->position[axis] - before->position[axis] - speed - 0.5 * bend;
        const double gain = after->velocity[axis] * arc.duration - speed - bend;
        const double jerk = total_acceleration(after, view->setup, axis) * arc.duration * arc.duration - bend;
        arc.terms[0][axis] = before->position[axis];
        arc.terms[1][axis] = speed;
        arc.terms[2][axis] = 0.5 * bend;
        arc.terms[3][axis] = 10 * way - 4 * gain + 0.5 * jerk;
        arc.terms[4][axis] = 7 * gain - 15 * way - jerk;
        arc.terms[5][axis] = 6 * way - 3 * gain + 0.5 * jerk;
    }
    return arc;
}

SHARED_FUNCTION Motion arc_at(const Arc* arc, u64 tick) {
    if (tick == arc->tick) return arc->start;
    if (tick == arc->tick + arc->ticks) return arc->end;
    const double x = (double)(tick - arc->tick) / (double)arc->ticks;
    Motion motion = {{0, 0, 0}, {0, 0, 0}};
    for (int axis = 0; axis < 3; ++axis) {
        for (int term = 5; term >= 0; --term) {
            motion.velocity[axis] = motion.velocity[axis] * x + motion.position[axis];
            motion.position[axis] = motion.position[axis] * x + arc->terms[term][axis];
        }
        motion.velocity[axis] /= arc->duration;
    }
    return motion;
}

/// The state of a leg's perturber. The index after the last stands for the centre.
SHARED_FUNCTION Motion target_at(const LegView* view, u32 target, u64 tick) {
    const Motion centre = {{view->setup->centre[0], view->setup->centre[1], view->setup->centre[2]},
                           {0, 0, 0}};
    return target == view->leg->perturbers
               ? centre
               : track_at(&view->perturbers[target].track, tick, view->leg->length);
}

SHARED_FUNCTION Motion seen_from(const Arc* arc, const LegView* view, u32 target, u64 tick) {
    const Motion origin = target_at(view, target, tick);
    const Motion motion = arc_at(arc, tick);
    return motion_seen_from(&origin, &motion);
}

#define NO_TICK (~(u64)0)

/// When the body first comes within `reach` of the target in this step, or NO_TICK. With `counts_overlap`,
/// one that starts within it does so at once.
SHARED_FUNCTION u64 tick_of_contact(const Arc* arc, const LegView* view, u32 target, double reach,
                                    bool counts_overlap) {
    const u64 end = arc->tick + arc->ticks;
    const Motion first = seen_from(arc, view, target, arc->tick);
    const double squared = dot_3(first.position, first.position);
    if (squared < reach * reach) return counts_overlap ? arc->tick : NO_TICK;
    if (squared > WATCH_FACTOR * WATCH_FACTOR * reach * reach) return NO_TICK;
    u64 early = arc->tick;
    u64 late = end;
    const bool closes_at_first = dot_3(first.position, first.velocity) < 0;
    const Motion last = seen_from(arc, view, target, end);
    const bool ends_inside = dot_3(last.position, last.position) < reach * reach;
    if (!ends_inside && (!closes_at_first || dot_3(last.position, last.velocity) < 0)) return NO_TICK;
    bool has_touched = ends_inside;
    NO_UNROLLING_IN_KERNELS
    for (int halving = 0; halving < EVENT_HALVINGS && late - early > 2; ++halving) {
        const u64 middle = early + (late - early) / 2;
        const Motion relative = seen_from(arc, view, target, middle);
        const bool is_inside = dot_3(relative.position, relative.position) < reach * reach;
        const bool is_late = is_inside || (!has_touched && dot_3(relative.position, relative.velocity) >= 0);
        has_touched = has_touched || is_inside;
        early = is_late ? early : middle;
        late = is_late ? middle : late;
    }
    return has_touched ? late : NO_TICK;
}

/// When the body stops closing on the target in this step, or NO_TICK.
SHARED_FUNCTION u64 tick_of_least_distance(const Arc* arc, const LegView* view, u32 target) {
    u64 early = arc->tick;
    u64 late = arc->tick + arc->ticks;
    const Motion first = seen_from(arc, view, target, early);
    const Motion last = seen_from(arc, view, target, late);
    if (dot_3(first.position, first.velocity) >= 0 || dot_3(last.position, last.velocity) < 0) return NO_TICK;
    const double limit = WATCH_FACTOR * view->perturbers[target].watch_radius;
    if (dot_3(first.position, first.position) > limit * limit) return NO_TICK;
    NO_UNROLLING_IN_KERNELS
    for (int halving = 0; halving < EVENT_HALVINGS && late - early > 2; ++halving) {
        const u64 middle = early + (late - early) / 2;
        const Motion relative = seen_from(arc, view, target, middle);
        const bool is_late = dot_3(relative.position, relative.velocity) >= 0;
        early = is_late ? early : middle;
        late = is_late ? middle : late;
    }
    return late;
}

/// Logs an event of a body at a target. Returns false if there is no room for it.
SHARED_FUNCTION bool log_event(const EventLog* log, u32 kind, const Body* body, u32 id, const LegView* view,
                               u32 target, u64 tick, const Motion* relative) {
    const u32 slot = ATOMIC_ADD(log->count, 1U);
    if (slot >= log->capacity) return false;
    const OrbitEvent event = {view->leg->step,
                              view->leg->start + (double)tick * LEGS_PER_TICK * view->leg->length,
                              *relative,
                              body->mass,
                              body->radius,
                              kind,
                              id,
                              target == view->leg->perturbers ? NOBODY : view->perturbers[target].id,
                              0};
    log->events[slot] = event;
    return true;
}

END_SHARED_CODE

#endif
