// Takes one body through a leg of the Kepler method. Each step is the longest power of two of ticks that
// starts at a multiple of itself and that the body's state allows. So no body's steps depend on another's.
#ifndef TRIPTYCH_ASTEROIDS_WALK_H
#define TRIPTYCH_ASTEROIDS_WALK_H

#include "compute/asteroids/engine/orbits/encounters.h"

BEGIN_SHARED_CODE(asteroids)

typedef struct {
    Orbiter orbiter;
    Body body;  ///< its position and velocity are out of date
    u32 id;
    u64 tick;
    bool knows_gravity;  ///< the orbiter's `gravity` is that at `tick`
} Walker;

/// The distance at which a body of this radius touches a target. The Sun takes only its centre.
SHARED_FUNCTION double reach_of(const LegView* view, u32 target, double radius) {
    if (target != view->leg->perturbers) return view->perturbers[target].radius + radius;
    return view->setup->centre_radius + (view->setup->is_centre_solid != 0 ? radius : 0);
}

/// Reflects a body that touches a planet or a solid attractor, and returns the event. One that hardly
/// rebounds has landed, and rides with the planet to the leg's end.
SHARED_FUNCTION u32 bounce_off_planet(Walker* walker, Motion relative, u32 target, const LegView* view) {
    const bool is_centre = target == view->leg->perturbers;
    const bool is_fixed = is_centre || view->perturbers[target].id == NOBODY;
    const double reach = reach_of(view, target, walker->body.radius);
    if (dot_3(relative.position, relative.position) == 0) relative.position[2] = reach;
    const double distance = sqrt(dot_3(relative.position, relative.position));
    const double closing = -dot_3(relative.position, relative.velocity) / distance;
    const double rebound = closing > 0 ? view->setup->restitution * closing : -closing;
    const double speed_squared = dot_3(relative.velocity, relative.velocity);
    const double orbit_squared = (is_centre ? view->setup->gm : view->perturbers[target].gm) / reach;
    const bool lands = rebound * rebound < 2 * LANDING_SPEED * LANDING_SPEED * orbit_squared &&
                       speed_squared - closing * closing < orbit_squared;
    if (lands) walker->tick = LEG_TICKS;
    const Motion origin = target_at(view, target, walker->tick);
    const double share =
        is_fixed ? 1 : view->perturbers[target].mass / (view->perturbers[target].mass + walker->body.mass);
    for (int axis = 0; axis < 3; ++axis) {
        const double up = relative.position[axis] / distance;
        const double change = lands ? -relative.velocity[axis] : (closing + rebound) * up;
        walker->orbiter.position[axis] = origin.position[axis] + up * reach * (1 + BOUNCE_CLEARANCE);
        walker->orbiter.velocity[axis] = origin.velocity[axis] + relative.velocity[axis] + share * change;
    }
    walker->knows_gravity = false;
    return lands ? EVENT_LANDING : EVENT_BOUNCE;
}

/// The first tick of an arc at which a body's path ends or bounces, or NO_TICK. It sets `target` to what the
/// body meets there.
SHARED_FUNCTION u64 tick_of_stop(const Arc* arc, const LegView* view, double radius, u32* target) {
    const u32 centre = view->leg->perturbers;
    u64 stop = NO_TICK;
    NO_UNROLLING_IN_KERNELS
    for (u32 index = view->setup->contact >= CONTACT_BOUNCES ? 0 : centre; index <= centre; ++index) {
        if (index != centre && view->perturbers[index].id == NOBODY && view->perturbers[index].radius == 0)
            continue;
        const u64 touch = tick_of_contact(arc, view, index, reach_of(view, index, radius), true);
        *target = touch < stop ? index : *target;
        stop = touch < stop ? touch : stop;
    }
    return stop;
}

/// Logs the least distances from planets before `stop`, and where the body enters one that it passes through.
/// Returns false if the log is full.
SHARED_FUNCTION bool log_passages(const Walker* walker, const Arc* arc, u64 stop, const LegView* view,
                                  const EventLog* log) {
    const double limit = view->setup->approach_distance;
    bool fits = true;
    NO_UNROLLING_IN_KERNELS
    for (u32 turn = 0; turn < 2 * view->leg->perturbers; ++turn) {
        const u32 index = turn / 2;
        const u32 kind = turn % 2 == 0 ? EVENT_APPROACH : EVENT_PASSING;
        u64 tick = NO_TICK;
        if (kind == EVENT_APPROACH && view->perturbers[index].logs_approaches != 0)
            tick = tick_of_least_distance(arc, view, index);
        if (kind == EVENT_PASSING && view->setup->contact == CONTACT_PASSES &&
            view->perturbers[index].id != NOBODY)
            tick = tick_of_contact(arc, view, index, reach_of(view, index, walker->body.radius), false);
        if (tick >= stop) continue;
        const Motion relative = seen_from(arc, view, index, tick);
        if (kind == EVENT_PASSING || dot_3(relative.position, relative.position) < limit * limit)
            fits = log_event(log, kind, &walker->body, walker->id, view, index, tick, &relative) && fits;
    }
    return fits;
}

/// Logs the events of the step that has just taken the walker along `arc`, and takes it back to the first
/// that ends or changes its path. Returns false if the log is full.
SHARED_FUNCTION bool meet_events(Walker* walker, const Arc* arc, const LegView* view, const EventLog* log) {
    const u32 centre = view->leg->perturbers;
    const u32 contact = view->setup->contact;
    u32 target = centre;
    const u64 stop = tick_of_stop(arc, view, walker->body.radius, &target);
    bool fits = log_passages(walker, arc, stop, view, log);
    if (stop == NO_TICK) return fits;

    const Motion relative = seen_from(arc, view, target, stop);
    const bool bounces =
        contact == CONTACT_BOUNCES && (target != centre || view->setup->is_centre_solid != 0);
    u32 kind = target == centre || view->perturbers[target].id == NOBODY ? EVENT_FALL : EVENT_IMPACT;
    // A body that starts inside a planet rides with it for this step, so that time passes even between two
    // planets.
    walker->tick = stop == arc->tick ? arc->tick + arc->ticks : stop;
    if (bounces) kind = bounce_off_planet(walker, relative, target, view);
    fits = log_event(log, kind, &walker->body, walker->id, view, target, stop, &relative) && fits;
    if (bounces) return fits;
    const Motion last = arc_at(arc, stop);
    for (int axis = 0; axis < 3; ++axis) walker->orbiter.position[axis] = last.position[axis];
    make_gone(&walker->body);
    return fits;
}

/// EVENT_ESCAPE or EVENT_FALL if the body must be removed as it is, else NOBODY.
SHARED_FUNCTION u32 cause_of_removal(const Orbiter* body, const Motion* relative, const OrbitSetup* setup) {
    const double squared = dot_3(relative->position, relative->position);
    if (!(body->urgency <= urgency_limit(2)) ||
        (setup->is_centre_solid == 0 && squared < setup->centre_radius * setup->centre_radius))
        return EVENT_FALL;
    if (squared * setup->inverse_escape_squared <= 1 || dot_3(relative->position, relative->velocity) <= 0)
        return NOBODY;
    const bool is_bound = dot_3(relative->velocity, relative->velocity) * sqrt(squared) < 2 * setup->felt_gm;
    return is_bound && setup->keeps_bound_bodies != 0 ? NOBODY : EVENT_ESCAPE;
}

/// Takes the walker one step towards `end`. A landing takes it to the leg's end. Returns false, and leaves it
/// as it was, if the log is full. The step's events that did fit are then logged again by the next try.
SHARED_FUNCTION bool walk_one_step(Walker* walker, u64 end, const LegView* view, const EventLog* log) {
    if (!walker->knows_gravity) find_gravity(&walker->orbiter, walker->orbiter.position, walker->tick, view);
    walker->knows_gravity = true;
    assess_orbiter(&walker->orbiter, walker->tick, view);
    const Walker before = *walker;

    const Motion centre = target_at(view, view->leg->perturbers, 0);
    const Motion motion = motion_of_orbiter(&walker->orbiter);
    const Motion relative = motion_seen_from(&centre, &motion);
    const u32 cause = cause_of_removal(&walker->orbiter, &relative, view->setup);
    if (cause != NOBODY) {
        if (!log_event(log, cause, &walker->body, walker->id, view, view->leg->perturbers, walker->tick,
                       &relative))
            return false;
        make_gone(&walker->body);
        return true;
    }

    u64 ticks = LEG_TICKS;
    while (ticks > end - before.tick || (before.tick & (ticks - 1)) != 0 ||
           before.orbiter.urgency > urgency_limit(ticks))
        ticks /= 2;
    step_orbiter(&walker->orbiter, before.tick, ticks, view);
    walker->tick += ticks;
    if (before.orbiter.nearness <= 1) return true;
    const Arc arc = arc_between(&before.orbiter, &walker->orbiter, before.tick, ticks, view);
    if (meet_events(walker, &arc, view, log)) return true;
    *walker = before;
    return false;
}

END_SHARED_CODE

#endif
