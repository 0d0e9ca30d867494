// The rounds in which a step resolves its contacts. Each active body chooses its most urgent contact, and two
// that chose each other collide. The pairs of a round are disjoint, so momentum and energy hold to rounding,
// with no floating-point atomics. Whoever had a contact stays active for the next round, and the rounds go on
// until nobody is.
//
// The result is that of all bodies choosing in every round, but few need to. Of two that have a contact, the
// one whose path changed last has searched since, and is active. A pair can only become mutual when one of
// them or its former choice has changed; that one chooses anew, and requests a recheck of the body that it
// chooses.
//
// A giant may be hit by more bodies in a step than there are rounds. So after its partner it also meets, one
// by one, its light impactors: the much lighter bodies that chose it. It does so only while it is sure to
// meet nothing else first.
#ifndef TRIPTYCH_ASTEROIDS_ROUNDS_H
#define TRIPTYCH_ASTEROIDS_ROUNDS_H

#include "compute/asteroids/engine/collision/broad_phase.h"
#include "compute/asteroids/engine/collision/response.h"

BEGIN_SHARED_CODE(asteroids)

/// Finds the most urgent contact among a slice of the body's neighbours. `search` is as `start_search` made
/// it.
WALK_FUNCTION void choose_contact(const StepBuffers* buffers, AnySearch* search, WorkSlice slice) {
    const Body body = buffers->bodies[search->index];
    const Real since = buffers->histories[search->index].since;
    if (is_gone(&body)) return;
    if (bounces_of(buffers, search->index) < JAMMED_AFTER_BOUNCES)
        search->best = wall_contact(&body, since, buffers->setup->dt, buffers->setup, buffers->attractors);
    search->obstacle = search->best.priority;
    search_neighbours(buffers, search, &body, since, slice);
}

/// Stores a finished search's contact as the body's choice, and tells its partner.
SHARED_FUNCTION void publish_contact(const StepBuffers* buffers, Search* search) {
    const u32 index = search->index;
    const u32 partner = search->best.partner;
    if (partner < FIRST_WALL) {
        buffers->histories[index].clear_until = fraction_of_step(search->obstacle, buffers->setup);
        if (search->requests_rechecks != 0) request_recheck(buffers, partner, search->round);
        if (is_much_lighter(buffers->bodies[index].mass, buffers->bodies[partner].mass))
            search->best.next_impactor =
                ATOMIC_EXCHANGE(&buffers->histories[partner].first_impactor, index + 1);
    }
    buffers->contacts[index] = search->best;
}

/// How much further than `before` the surface of `after` may reach at `time`.
SHARED_FUNCTION Real jump_between(const Body* before, const Body* after, Real time, const Setup* setup) {
    Real r[3];
    Real v[3];
    separation(before, after, time, setup, r, v);
    return sqrt(dot_3(r, r)) + larger(after->radius - before->radius, 0);
}

/// Whether the target of light impactors may go on to `time`. Its search has cleared the path of `searched`
/// up to the fraction `cleared` of the step, and that holds while it stays close to that path.
SHARED_FUNCTION bool is_clear_until(const Body* searched, const Body* target, float cleared, Real time,
                                    const Setup* setup) {
    return fraction_of_step(time, setup) <= cleared &&
           jump_between(searched, target, time, setup) <= MAX_PATH_DEVIATION * searched->radius;
}

/// Stores a body that has changed its path at `time`, and grows its bounding sphere to hold the rest of the
/// new one.
SHARED_FUNCTION void store_new_path(const StepBuffers* buffers, u32 index, const Body* body, Real time,
                                    u32 partner, u32 round, bool has_jumped) {
    const Setup* setup = buffers->setup;
    const Body before = buffers->bodies[index];
    buffers->bodies[index] = *body;
    buffers->histories[index].since = time;
    buffers->histories[index].last_partner = partner + 1;
    const u32 bounces = bounces_of(buffers, index) +
                        (bounces_of(buffers, index) < JAMMED_AFTER_BOUNCES && setup->merges == 0 ? 1U : 0U);
    buffers->histories[index].changed_round = bounces << ROUND_BITS | (round + 1) % (1U << ROUND_BITS);
    if (is_gone(body) || buffers->bounds[index] == 0) return;

    // A sphere that holds both ends holds the path. Distances wrap on the torus, which makes them unfit once
    // the path could be half a period long.
    const BoundingSphere sphere = sphere_at(buffers, index);
    const BoundingSphere end = sphere_around(body, setup->horizon, setup->horizon, setup);
    float to_start = sphere.bound;
    if (has_jumped) {
        const Real stretch = is_sheared(setup) ? grid_stretch(setup) : 1;
        to_start += generous_bound(stretch * jump_between(&before, body, time, setup), setup);
    }
    const float at_most = to_start + generous_bound(length_on_grid(body, time, setup->horizon, setup), setup);
    float bound = sqrt(squared_distance(sphere.centre, end.centre, setup)) * BOUND_FACTOR + end.bound;
    for (int axis = 0; axis < 3; ++axis) {
        if (at_most * setup->ticks_per_unit[axis] > 2e9F) bound = at_most;
    }
    bound = bound > to_start ? bound : to_start;
    if (is_sheared(setup)) bound += generous_bound(sag_on_grid(body, setup->horizon - time, setup), setup);
    if (bound <= sphere.bound) return;

    u32 level = 0;
    while (level + 1 < setup->levels && index >= buffers->starts[buffers->levels[level + 1].first_bucket])
        ++level;
    const float reach = buffers->levels[level].reach;
    buffers->bounds[index] = bound > MAX_INFLATION * reach ? 0 : bound;
    if (bound > MAX_INFLATION * reach) {
        OVERFLOW_LIST(buffers)[ATOMIC_ADD(&buffers->counters[OVERFLOW_COUNT], 1U)] = index;
    } else if (bound > reach) {
        ATOMIC_EXCHANGE(&buffers->counters[INFLATED_FLAG(level)], 1U);
    }
}

/// The constant of gravity times a body's mass, if its pull is in the table of pulls as that of a point.
SHARED_FUNCTION Real pulling_gm(const StepBuffers* buffers, u32 index) {
    const Setup* setup = buffers->setup;
    return setup->has_pulls != 0 && buffers->ids[index] >= setup->first_source
               ? setup->gravity * buffers->bodies[index].mass
               : 0;
}

/// Bounces or merges two bodies, if they still have a contact. The heavier survives a merger, or else the
/// lower id. If `other` is a light impactor, `searched` is the heavier of the round's pair as it was at its
/// search.
SHARED_FUNCTION void collide(const StepBuffers* buffers, u32 one, u32 other, u32 round,
                             bool is_light_impactor, const Body* searched) {
    const Setup* setup = buffers->setup;
    const Real excess = buffers->bodies[one].mass - buffers->bodies[other].mass;
    const bool one_leads = excess > 0 || (excess == 0 && buffers->ids[one] < buffers->ids[other]);
    const u32 a = one_leads ? one : other;
    const u32 b = one_leads ? other : one;
    Body first = buffers->bodies[a];
    Body second = buffers->bodies[b];
    const Real since = on_paths_since(buffers, a, b);
    const Real priority = contact_priority(&first, &second, since, have_just_met(buffers, a, b), setup);
    if (priority == NEVER || have_bounced(buffers, a, b, JAMMED_AFTER_BOUNCES)) return;
    const Real time = larger(priority, since);
    if (is_light_impactor && time > buffers->histories[one].since &&
        !is_clear_until(searched, &first, buffers->histories[one].clear_until, time, setup))
        return;
    count_collision(buffers, a, b, time);
    for (u32 side = 0; side < 2 && priority >= 0; ++side) {  // pressing leaves no mark
        GLOBAL Mark* mark = &buffers->columns.mark[buffers->ids[side == 0 ? a : b]];
        mark->hits += 1;
        mark->step = setup->step + 1;
    }
    if (setup->merges != 0) {
        Rotor rotor = buffers->rotors[buffers->ids[a]];
        const Rotor absorbed = buffers->rotors[buffers->ids[b]];
        merge(&first, &second, rotor.spin, absorbed.spin, time, setup);
        buffers->rotors[buffers->ids[a]] = rotor;
    } else {
        PairGravity gravity = {{0, 0, 0}, pulling_gm(buffers, a) + pulling_gm(buffers, b)};
        add_gravity_of(buffers, b, &second, 1, gravity.acceleration);
        add_gravity_of(buffers, a, &first, -1, gravity.acceleration);
        const bool is_elastic = have_bounced(buffers, a, b, ELASTIC_AFTER_BOUNCES);
        Real r[3];
        Real v[3];
        separation(&first, &second, time, setup, r, v);
        if (is_held_without_recoil(buffers, b, a, r, v)) second.mass = 0;
        const Rebound rebound = bounce(&first, &second, false, time, is_elastic, &gravity, setup);
        if (rebound.is_pressed) ATOMIC_ADD(&buffers->counters[PRESSING_COUNT], 1U);
        if (is_sheared(setup)) {
            const Real push = rebound.push * first.mass * (second.mass / (first.mass + second.mass));
            const Real impulse[3] = {push * r[0], push * r[1], push * r[2]};
            add_stress(buffers, b, r, impulse);
        }
        second.mass = buffers->bodies[b].mass;
    }
    store_new_path(buffers, a, &first, time, b, round, setup->merges != 0);
    store_new_path(buffers, b, &second, time, a, round, false);
}

/// Bounces a body off a wall or a solid attractor, or merges it into that attractor.
SHARED_FUNCTION void meet_obstacle(const StepBuffers* buffers, u32 index, u32 obstacle, Real time,
                                   u32 round) {
    const Setup* setup = buffers->setup;
    Body body = buffers->bodies[index];
    PairGravity gravity = {{0, 0, 0}, 0};
    add_gravity_of(buffers, index, &body, obstacle < FIRST_SOLID ? 1 : -1, gravity.acceleration);
    if (obstacle >= FIRST_SOLID) count_collision(buffers, index, obstacle, time);
    if (obstacle < FIRST_SOLID) {
        bounce_off_wall(&body, obstacle, time, gravity.acceleration, setup);
    } else if (setup->is_absorbed != 0) {
        for (int axis = 0; axis < 3; ++axis) deflect(&body, axis, -body.velocity[axis], 0, time, setup);
        make_gone(&body);
    } else {
        Body solid = body_of_attractor(&buffers->attractors[obstacle - FIRST_SOLID]);
        gravity.gm = buffers->attractors[obstacle - FIRST_SOLID].gm;
        const bool is_elastic = bounces_of(buffers, index) >= ELASTIC_AFTER_BOUNCES;
        if (bounce(&body, &solid, true, time, is_elastic, &gravity, setup).is_pressed)
            ATOMIC_ADD(&buffers->counters[PRESSING_COUNT], 1U);
    }
    store_new_path(buffers, index, &body, time, obstacle, round, false);
}

/// Takes the most urgent light impactor off the body's list. NOBODY if there is none. It walks by index,
/// because Intel's GPU compiler crashes on a pointer that a loop moves from one buffer into another.
SHARED_FUNCTION u32 take_light_impactor(const StepBuffers* buffers, u32 index) {
    const u32 first = buffers->histories[index].first_impactor;
    if (first == 0) return NOBODY;
    u32 best = first - 1;
    u32 before_best = NOBODY;
    for (u32 before = best; buffers->contacts[before].next_impactor != 0;) {
        const u32 impactor = buffers->contacts[before].next_impactor - 1;
        const Real priority = buffers->contacts[impactor].priority;
        const Real best_priority = buffers->contacts[best].priority;
        if (priority < best_priority ||
            (priority == best_priority && buffers->ids[impactor] < buffers->ids[best])) {
            best = impactor;
            before_best = before;
        }
        before = impactor;
    }
    if (before_best == NOBODY) {
        buffers->histories[index].first_impactor = buffers->contacts[best].next_impactor;
    } else {
        buffers->contacts[before_best].next_impactor = buffers->contacts[best].next_impactor;
    }
    return best;
}

/// Collides two bodies that chose each other, and then each with its light impactors. `lower` has the lower
/// id.
SHARED_FUNCTION void resolve_pair(const StepBuffers* buffers, u32 lower, u32 higher, u32 round) {
    u32 target = lower;
    u32 impactor = higher;
    const Body searched =
        buffers->bodies[buffers->bodies[higher].mass > buffers->bodies[lower].mass ? higher : lower];
    for (u32 met = 0; impactor != NOBODY && met <= MAX_LIGHT_IMPACTORS; ++met) {
        collide(buffers, target, impactor, round, met != 0, &searched);
        if (buffers->histories[target].first_impactor == 0) target = higher;
        impactor = take_light_impactor(buffers, target);
    }
    buffers->histories[lower].first_impactor = buffers->histories[higher].first_impactor = 0;
}

/// Acts on a body's chosen contact, once in a round however often it is listed, and says whether the body
/// stays active.
SHARED_FUNCTION bool resolve_contact(const StepBuffers* buffers, u32 index, u32 round) {
    const u32 partner = buffers->contacts[index].partner;
    const Real priority = buffers->contacts[index].priority;
    if (partner == NOBODY) {
        buffers->histories[index].last_choice = 0;
        return false;
    }
    if (!claim(buffers, index, round, true)) return false;
    // Of two bodies that chose each other, the one with the lower id acts for both.
    const bool is_mutual = partner < FIRST_WALL && buffers->contacts[partner].partner == index;
    const bool has_higher_id = is_mutual && buffers->ids[index] > buffers->ids[partner];
    buffers->histories[index].last_choice = partner + 1;

    if (!is_mutual) buffers->histories[index].first_impactor = 0;
    if (partner >= FIRST_WALL) {
        meet_obstacle(buffers, index, partner, larger(priority, buffers->histories[index].since), round);
    } else if (is_mutual && !has_higher_id) {
        resolve_pair(buffers, index, partner, round);
    }
    return true;
}

/// Counts a round, and clears the counters that the next but one will have. One worker calls it while the
/// round's contacts are resolved. A round is busy with more than `few` bodies active.
SHARED_FUNCTION void count_round(const StepBuffers* buffers, u32 round, u32 few) {
    GLOBAL u32* counters = buffers->counters;
    if (counters[ACTIVE_COUNT(round)] != 0) counters[ROUNDS_USED] = round;
    if (counters[ACTIVE_COUNT(round)] > few) counters[ROUNDS_BUSY] = round + 1;
    counters[ACTIVE_COUNT(round + 2)] = counters[RECHECK_COUNT(round + 2)] = 0;
}

/// Adds a finished step's counters to the totals.
SHARED_FUNCTION void add_to_totals(const StepBuffers* buffers, GLOBAL Totals* totals) {
    totals->collisions += buffers->counters[COLLISION_COUNT];
    totals->pressing += buffers->counters[PRESSING_COUNT];
    totals->busy_rounds = buffers->counters[ROUNDS_BUSY];
    const u32 rounds = buffers->counters[ROUNDS_USED];
    totals->most_rounds = rounds > totals->most_rounds ? rounds : totals->most_rounds;
}

END_SHARED_CODE

#endif
