// Contacts within a step resolve in rounds. Each awake body chooses its most urgent contact, and two that
// chose each other collide. The pairs of a round are disjoint, so momentum and energy hold to rounding, with
// no floating-point atomics. Whoever had a contact stays awake for the next round.
//
// The result is that of all bodies choosing in every round, but few need to. Of two that have a contact, the
// one whose path changed last has searched since, and is awake. A pair can only become mutual when one of
// them or its former choice has changed; that one chooses anew, and pokes its choice to do the same.
//
// A giant may be hit by more bodies in a step than there are rounds. So after its partner it also meets, one
// by one, its suitors: the much lighter bodies that chose it. It does so only while it is sure to meet
// nothing else first.
#ifndef TRIPTYCH_ASTEROIDS_ROUNDS_H
#define TRIPTYCH_ASTEROIDS_ROUNDS_H

#include "compute/asteroids/engine/collision/search.h"

BEGIN_SHARED_CODE(asteroids)

/// Of one pair in one round.
#define MAX_SUITORS 256U

/// Finds the most urgent contact among a share of the body's neighbours. `search` is as `start_search` made
/// it.
WALK_FUNCTION void choose(const Field* field, AnySearch* search, Share share) {
    const Body body = field->bodies[search->index];
    const Real since = field->tracks[search->index].since;
    if (is_gone(&body)) return;
    search->best = wall_contact(&body, since, field->setup->dt, field->setup);
    search->obstacle = search->best.rank;
    look_around(field, search, &body, since, share);
}

SHARED_FUNCTION void announce_choice(const Field* field, Search* search) {
    const u32 index = search->index;
    const u32 partner = search->best.partner;
    if (partner < FIRST_WALL) {
        field->tracks[index].clear_until = share_of_step(search->obstacle, field->setup);
        if (search->pokes != 0) poke(field, partner, search->round);
        if (is_much_lighter(field->bodies[index].mass, field->bodies[partner].mass))
            search->best.next_suitor = ATOMIC_EXCHANGE(&field->tracks[partner].suitors, index + 1);
    }
    field->choices[index] = search->best;
}

/// How much further than `before` the surface of `after` may reach at `time`.
SHARED_FUNCTION Real jump_between(const Body* before, const Body* after, Real time, const Setup* setup) {
    Real r[3];
    Real v[3];
    separation(before, after, time, setup, r, v);
    return sqrt(dot_3(r, r)) + larger(after->radius - before->radius, 0);
}

/// Whether a host may go on to `time`. Its search has cleared the path of `searched` up to a share of the
/// step, and that holds while it stays close to that path.
SHARED_FUNCTION bool is_clear_until(const Body* searched, const Body* host, float cleared, Real time,
                                    const Setup* setup) {
    return share_of_step(time, setup) <= cleared &&
           jump_between(searched, host, time, setup) <= 0.125F * searched->radius;
}

/// Stores a body that has changed its path at `time`, and grows its sphere to hold the rest of the new one.
SHARED_FUNCTION void redirect(const Field* field, u32 index, const Body* body, Real time, u32 partner,
                              u32 round, bool has_jumped) {
    const Setup* setup = field->setup;
    const Body before = field->bodies[index];
    field->bodies[index] = *body;
    field->tracks[index].since = time;
    field->tracks[index].last_partner = partner + 1;
    field->tracks[index].changed = round + 1;
    if (is_gone(body) || field->bounds[index] == 0) return;

    // A sphere that holds both ends holds the path. Distances wrap on the torus, which makes them unfit once
    // the path could be half a period long.
    const Entry entry = entry_at(field, index);
    const Entry end = sphere_around(body, setup->horizon, setup->horizon, setup);
    const float to_start =
        entry.bound + (has_jumped ? generous_bound(jump_between(&before, body, time, setup), setup) : 0);
    const float at_most = to_start + generous_bound(speed_of(body) * (setup->horizon - time), setup);
    float bound = sqrt(squared_distance(entry.place, end.place, setup)) * 1.00001F + end.bound;
    for (int axis = 0; axis < 3; ++axis) {
        if (at_most * setup->ticks_per_unit[axis] > 2e9F) bound = at_most;
    }
    bound = bound > to_start ? bound : to_start;
    if (bound <= entry.bound) return;

    u32 level = 0;
    while (level + 1 < setup->levels && index >= field->starts[field->levels[level + 1].first_bucket])
        ++level;
    const float reach = field->levels[level].reach;
    field->bounds[index] = bound > SWELLING * reach ? 0 : bound;
    if (bound > SWELLING * reach) {
        STRAY_LIST(field)[ATOMIC_ADD(&field->counters[STRAY_COUNT], 1U)] = index;
    } else if (bound > reach) {
        ATOMIC_EXCHANGE(&field->counters[SWOLLEN_FLAG(level)], 1U);
    }
}

/// Two bodies bounce or merge, if they still have a contact. The heavier survives a merger, or else the lower
/// id. If `other` is a suitor, `searched` is the heavier of the round's pair as it was then.
SHARED_FUNCTION void collide(const Field* field, u32 one, u32 other, u32 round, bool is_suitor,
                             const Body* searched) {
    const Setup* setup = field->setup;
    const Real excess = field->bodies[one].mass - field->bodies[other].mass;
    const bool one_leads = excess > 0 || (excess == 0 && field->ids[one] < field->ids[other]);
    const u32 a = one_leads ? one : other;
    const u32 b = one_leads ? other : one;
    Body first = field->bodies[a];
    Body second = field->bodies[b];
    const Real since = on_paths_since(field, a, b);
    const Real rank = contact_rank(&first, &second, since, have_just_met(field, a, b), setup);
    if (rank == NEVER) return;
    const Real time = larger(rank, since);
    if (is_suitor && time > field->tracks[one].since &&
        !is_clear_until(searched, &first, field->tracks[one].clear_until, time, setup))
        return;
    count_collision(field, a, b, time);
    for (u32 side = 0; side < 2 && rank >= 0; ++side) {  // pressing leaves no mark
        GLOBAL Mark* mark = &field->marks[field->ids[side == 0 ? a : b]];
        mark->hits += 1;
        mark->step = setup->step + 1;
    }
    if (setup->merges != 0) {
        merge(&first, &second, time, setup);
    } else {
        bounce(&first, &second, time, rank < 0, setup);
    }
    redirect(field, a, &first, time, b, round, rank < 0 || setup->merges != 0);
    redirect(field, b, &second, time, a, round, rank < 0);
}

/// Takes the most urgent suitor off the body's list. NOBODY if there is none. It walks by index, because
/// Intel's GPU compiler crashes on a pointer that a loop moves from one buffer into another.
SHARED_FUNCTION u32 take_suitor(const Field* field, u32 index) {
    const u32 first = field->tracks[index].suitors;
    if (first == 0) return NOBODY;
    u32 best = first - 1;
    u32 before_best = NOBODY;
    for (u32 before = best; field->choices[before].next_suitor != 0;) {
        const u32 suitor = field->choices[before].next_suitor - 1;
        const Real rank = field->choices[suitor].rank;
        const Real best_rank = field->choices[best].rank;
        if (rank < best_rank || (rank == best_rank && field->ids[suitor] < field->ids[best])) {
            best = suitor;
            before_best = before;
        }
        before = suitor;
    }
    if (before_best == NOBODY) {
        field->tracks[index].suitors = field->choices[best].next_suitor;
    } else {
        field->choices[before_best].next_suitor = field->choices[best].next_suitor;
    }
    return best;
}

SHARED_FUNCTION void settle_pair(const Field* field, u32 senior, u32 junior, u32 round) {
    u32 host = senior;
    u32 guest = junior;
    const Body searched =
        field->bodies[field->bodies[junior].mass > field->bodies[senior].mass ? junior : senior];
    for (u32 suitors = 0; guest != NOBODY && suitors <= MAX_SUITORS; ++suitors) {
        collide(field, host, guest, round, suitors != 0, &searched);
        if (field->tracks[host].suitors == 0) host = junior;
        guest = take_suitor(field, host);
    }
    field->tracks[senior].suitors = field->tracks[junior].suitors = 0;
}

/// Whether a contact that stays open does harm. One that presses a little is how a pile rests.
SHARED_FUNCTION bool is_harmful(Real rank, Real radius) {
    return rank >= 0 || rank < -0.125F * radius;
}

/// Others read only its velocity and radius meanwhile.
SHARED_FUNCTION void hold_at_contact(const Field* field, u32 index, u32 partner, Real rank) {
    Body body = field->bodies[index];
    GLOBAL const Body* other = &field->bodies[partner];
    const Real velocity[3] = {other->velocity[0], other->velocity[1], other->velocity[2]};
    hold_back(&body, velocity, other->radius, larger(rank, on_paths_since(field, index, partner)),
              field->setup);
    for (int axis = 0; axis < 3; ++axis) field->bodies[index].position[axis] = body.position[axis];
}

/// Acts on a body's choice, once in a round however often it is listed, and says whether the body stays
/// awake. After the last round, it counts what is left, and holds that over for the next step.
SHARED_FUNCTION bool settle(const Field* field, u32 index, u32 round) {
    const u32 partner = field->choices[index].partner;
    const Real rank = field->choices[index].rank;
    if (partner == NOBODY) {
        field->tracks[index].awaits = 0;
        return false;
    }
    if (!claim(field, index, round, true)) return false;
    // Of two bodies that chose each other, the one with the lower id acts for both.
    const bool is_mutual = partner < FIRST_WALL && field->choices[partner].partner == index;
    const bool is_junior = is_mutual && field->ids[index] > field->ids[partner];
    if (round == field->setup->max_rounds) {
        if (!is_junior && is_harmful(rank, field->bodies[index].radius))
            ATOMIC_ADD(&field->counters[LEFTOVER_COUNT], 1U);
        if (partner < FIRST_WALL) hold_at_contact(field, index, partner, rank);
        return false;
    }
    field->tracks[index].awaits = partner + 1;

    if (!is_mutual) field->tracks[index].suitors = 0;
    if (partner >= FIRST_WALL) {
        Body body = field->bodies[index];
        const Real time = larger(rank, field->tracks[index].since);
        bounce_off_wall(&body, partner, time, field->setup);
        redirect(field, index, &body, time, partner, round, rank < 0);
    } else if (is_mutual && !is_junior) {
        settle_pair(field, index, partner, round);
    }
    return true;
}

/// Adds a finished step's counters to the totals. A round is busy with more than `few` bodies awake.
SHARED_FUNCTION void add_up(const Field* field, GLOBAL Totals* totals, u32 few) {
    totals->collisions += field->counters[COLLISION_COUNT];
    totals->leftover += field->counters[LEFTOVER_COUNT];
    totals->busy_rounds = 0;
    for (u32 round = 0; round <= field->setup->max_rounds && field->counters[AWAKE_COUNT(round)] != 0;
         ++round) {
        // NOLINTNEXTLINE(readability-use-std-min-max)
        if (round > totals->most_rounds) totals->most_rounds = round;
        if (field->counters[AWAKE_COUNT(round)] > few) totals->busy_rounds = round + 1;
    }
}

END_SHARED_CODE

#endif
