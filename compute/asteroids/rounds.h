// Contacts within a step resolve in rounds. Each awake body chooses its earliest contact, and two that chose
// each other bounce. The pairs of a round are disjoint, so momentum and energy hold to rounding, with no
// floating-point atomics. Whoever had a contact stays awake for the next round.
#ifndef TRIPTYCH_ASTEROIDS_ROUNDS_H
#define TRIPTYCH_ASTEROIDS_ROUNDS_H

#include "compute/asteroids/search.h"

BEGIN_SHARED_CODE(asteroids)

SHARED_FUNCTION void wake_at_wall(const Field* field, u32 index) {
    if (field->setup->boundary != BOUNDARY_WALLS) return;
    const Body body = field->bodies[index];
    if (wall_contact(&body, 0.0, field->setup).partner != NOBODY) wake(field, index, 0);
}

SHARED_FUNCTION Search start_choosing(const Field* field, u32 index, u32 round) {
    Search search = start_search(field, SEARCH_CHOOSE, index, round);
    const Body body = field->bodies[index];
    search.best = wall_contact(&body, field->tracks[index].since, field->setup);
    return search;
}

SHARED_FUNCTION void finish_choosing(const Field* field, Search* search) {
    const u32 strays = field->counters[STRAY_COUNT];
    for (u32 i = 0; i < strays; ++i) consider(field, search, STRAY_LIST(field)[i]);
    field->choices[search->index] = search->best;
}

SHARED_FUNCTION void choose(const Field* field, u32 index, u32 round) {
    Search search = start_choosing(field, index, round);
    search_grid(field, &search, 0);
    finish_choosing(field, &search);
}

SHARED_FUNCTION void count_passing(const Field* field, u32 index) {
    Search search = start_search(field, SEARCH_PASSING, index, 0);
    search_grid(field, &search, index + 1);
}

/// Stores a body that has bounced at `time`, and grows its sphere to hold the rest of its new path.
SHARED_FUNCTION void redirect(const Field* field, u32 index, const Body* body, double time, u32 partner) {
    const Setup* setup = field->setup;
    field->bodies[index] = *body;
    field->tracks[index].since = time;
    field->tracks[index].last_partner = partner + 1;

    // The path starts inside the sphere, so only its end counts. Distances wrap on the torus, which makes
    // them unfit once the path could be half a period long.
    const Entry entry = entry_at(field, index);
    u32 end[3];
    double spread = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const double coordinate = body->position[axis] + body->velocity[axis] * setup->dt;
        end[axis] = place_on_axis(coordinate, setup, axis);
        spread += fabs(coordinate) + fabs(setup->origin[axis]);
    }
    const float travel =
        generous_bound(sqrt(dot_3(body->velocity, body->velocity)) * (setup->dt - time), spread, setup);
    float bound = sqrt(squared_distance(entry.place, end, setup)) * 1.00001F +
                  generous_bound(body->radius, spread, setup);
    for (int axis = 0; axis < 3; ++axis) {
        if ((entry.bound + travel) * setup->ticks_per_unit[axis] > 2e9F) bound = entry.bound + travel;
    }
    if (bound <= entry.bound) return;
    field->bounds[index] = bound;

    u32 level = 0;
    while (level + 1 < setup->levels && index >= field->starts[field->levels[level + 1].first_bucket])
        ++level;
    if (entry.bound <= field->levels[level].reach && bound > field->levels[level].reach) {
        STRAY_LIST(field)[ATOMIC_ADD(&field->counters[STRAY_COUNT], 1U)] = index;
    }
}

/// Of two bodies that chose each other, the one with the lower id acts for both.
SHARED_FUNCTION bool is_junior(const Field* field, u32 index, u32 partner) {
    return partner < FIRST_WALL && field->choices[partner].partner == index &&
           field->ids[index] > field->ids[partner];
}

/// Acts on a body's choice. After the last round, it only counts what is left.
SHARED_FUNCTION void settle(const Field* field, u32 index, u32 round) {
    const Choice choice = field->choices[index];
    if (choice.partner == NOBODY) return;
    if (round == field->setup->max_rounds) {
        if (!is_junior(field, index, choice.partner)) ATOMIC_ADD(&field->counters[LEFTOVER_COUNT], 1U);
        return;
    }
    wake(field, index, round + 1);
    if (choice.partner >= FIRST_WALL) {
        Body body = field->bodies[index];
        for (int axis = 0; axis < 3; ++axis) {
            if (FIRST_WALL + (u32)axis == choice.partner)
                change_velocity(&body, axis, -2 * body.velocity[axis], choice.time);
        }
        redirect(field, index, &body, choice.time, choice.partner);
    } else if (field->choices[choice.partner].partner == index && !is_junior(field, index, choice.partner)) {
        Body body = field->bodies[index];
        Body partner = field->bodies[choice.partner];
        bounce(&body, &partner, choice.time, field->setup);
        redirect(field, index, &body, choice.time, choice.partner);
        redirect(field, choice.partner, &partner, choice.time, index);
        ATOMIC_ADD(&field->counters[COLLISION_COUNT], 1U);
    }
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
