// A step: locate, sum_counts, scan_counts, scatter (a counting sort), find_contacts, some rounds over the
// whole device, and close_step, in which one group runs the remaining, nearly empty rounds. The host never
// waits. A small field would spend its time on launches, so step_in_one_group does all that, many times over.
#include "compute/asteroids/rounds.h"
#include "compute/asteroids/sorting.h"

#define FIELD_PARAMETERS                                                                               \
    Setup setup, GLOBAL const Level *levels, GLOBAL u32 *starts, GLOBAL Body *bodies, GLOBAL u32 *ids, \
        GLOBAL u32 *places, GLOBAL float *bounds, GLOBAL Track *tracks, GLOBAL Choice *choices,        \
        GLOBAL u32 *lists, GLOBAL u32 *counters
#define FIELD {&setup, levels, starts, bodies, ids, places, bounds, tracks, choices, lists, counters}
#define LOBBY_PARAMETERS                                                                            \
    GLOBAL Body *waiting_bodies, GLOBAL u32 *waiting_ids, GLOBAL Entry *entries, GLOBAL u32 *seats, \
        GLOBAL u32 *counts
#define LOBBY {waiting_bodies, waiting_ids, entries, seats, counts}

/// Whole steps with no collisions.
KERNEL void coast(Setup setup, GLOBAL const Attractor* attractors, u32 steps, GLOBAL Body* bodies) {
    FOR_EACH_GLOBAL(index, setup.bodies) {
        Body body = bodies[index];
        for (u32 step = 0; step < steps; ++step) {
            kick(&body, &setup, attractors);
            end_step(&body, &setup, attractors);
        }
        bodies[index] = body;
    }
}

KERNEL void end_last_step(Setup setup, GLOBAL const Attractor* attractors, GLOBAL Body* bodies) {
    FOR_EACH_GLOBAL(index, setup.bodies) {
        Body body = bodies[index];
        end_step(&body, &setup, attractors);
        bodies[index] = body;
    }
}

KERNEL void locate(FIELD_PARAMETERS, LOBBY_PARAMETERS, GLOBAL const Attractor* attractors, u32 ends_step) {
    const Lobby lobby = LOBBY;
    FOR_EACH_GLOBAL(index, setup.bodies) {
        enter_lobby(&lobby, index, bodies[index], ids[index], ends_step != 0, &setup, attractors, levels);
    }
}

/// Each group sums its `share` of the counts.
KERNEL void sum_counts(u32 buckets, u32 share, GLOBAL const u32* counts, GLOBAL u32* sums) {
    LOCAL u32 total;
    if (LOCAL_ID == 0) total = 0;
    GROUP_BARRIER();
    u32 sum = 0;
    FOR_EACH_LOCAL(i, share) sum += GROUP_ID * share + i < buckets ? counts[GROUP_ID * share + i] : 0;
    ATOMIC_ADD(&total, sum);
    GROUP_BARRIER();
    if (LOCAL_ID == 0) sums[GROUP_ID] = total;
}

KERNEL void scan_counts(u32 buckets, u32 share, GLOBAL const u32* sums, GLOBAL u32* counts,
                        GLOBAL u32* starts) {
    LOCAL u32 before;
    LOCAL u32 partial[2 * MAX_GROUP_SIZE];
    if (LOCAL_ID == 0) before = 0;
    GROUP_BARRIER();
    u32 earlier = 0;
    FOR_EACH_LOCAL(group, GROUP_ID) earlier += sums[group];
    ATOMIC_ADD(&before, earlier);
    GROUP_BARRIER();
    scan_in_group(GROUP_ID * share, min(buckets, (GROUP_ID + 1) * share), before, counts, starts, partial);
}

KERNEL void scatter(FIELD_PARAMETERS, LOBBY_PARAMETERS) {
    const Lobby lobby = LOBBY;
    FOR_EACH_GLOBAL(index, setup.bodies)
    leave_lobby(&lobby, index, &setup, starts, bodies, ids, places, bounds, tracks);
    FOR_EACH_GLOBAL(index, COUNTER_WORDS(setup.max_rounds)) counters[index] = 0;
}

/// Wakes the body if it has a contact in this step, or only counts the contacts of bodies that pass.
SHARED_FUNCTION void find_contacts_of(const Field* field, u32 index, bool bounces) {
    Search search = start_search(field, bounces ? SEARCH_WAKE : SEARCH_PASSING, index, 0);
    search_grid(field, &search, index + 1);
    if (bounces) wake_at_wall(field, index);
}

KERNEL void find_contacts(FIELD_PARAMETERS, u32 bounces) {
    const Field field = FIELD;
    FOR_EACH_GLOBAL(index, setup.bodies) find_contacts_of(&field, index, bounces != 0);
}

/// The awake bodies choose first, and then those that they poked. A poked body's contacts are all with awake
/// ones, so it pokes nobody new and its list holds still.
SHARED_FUNCTION void choose_some(const Field* field, u32 round, bool poked, u32 first, u32 stride) {
    const u32 count = field->counters[poked ? POKED_COUNT(round) : AWAKE_COUNT(round)];
    GLOBAL const u32* list = poked ? POKED_LIST(field) : AWAKE_LIST(field, round);
    for (u32 i = first; i < count; i += stride) choose(field, list[i], round);
}

SHARED_FUNCTION void settle_some(const Field* field, u32 round, u32 first, u32 stride) {
    const u32 awake = field->counters[AWAKE_COUNT(round)];
    const u32 count = awake + field->counters[POKED_COUNT(round)];
    for (u32 i = first; i < count; i += stride)
        settle(field, i < awake ? AWAKE_LIST(field, round)[i] : POKED_LIST(field)[i - awake], round);
}

KERNEL void choose_round(FIELD_PARAMETERS, u32 round, u32 poked) {
    const Field field = FIELD;
    choose_some(&field, round, poked != 0, GLOBAL_ID, GLOBAL_SIZE);
}

KERNEL void settle_round(FIELD_PARAMETERS, u32 round) {
    const Field field = FIELD;
    settle_some(&field, round, GLOBAL_ID, GLOBAL_SIZE);
}

/// For a whole group. Runs the rounds from `round` on, and adds the step to the totals.
SHARED_FUNCTION void close_in_group(const Field* field, u32 round, GLOBAL Totals* totals) {
    for (; round <= field->setup->max_rounds && field->counters[AWAKE_COUNT(round)] != 0; ++round) {
        for (u32 poked = 0; poked < (round == 0 ? 1 : 2); ++poked) {
            choose_some(field, round, poked != 0, LOCAL_ID, LOCAL_SIZE);
            GROUP_BARRIER();
        }
        settle_some(field, round, LOCAL_ID, LOCAL_SIZE);
        GROUP_BARRIER();
    }
    if (LOCAL_ID == 0) add_up(field, totals, MAX_GROUP_SIZE);
}

KERNEL void close_step(FIELD_PARAMETERS, u32 round, GLOBAL Totals* totals) {
    const Field field = FIELD;
    close_in_group(&field, round, totals);
}

/// Leaves the last step's drift to `end_last_step`.
KERNEL void step_in_one_group(FIELD_PARAMETERS, LOBBY_PARAMETERS, GLOBAL const Attractor* attractors,
                              u32 bounces, u32 steps, GLOBAL Totals* totals) {
    LOCAL u32 partial[2 * MAX_GROUP_SIZE];
    const Field field = FIELD;
    const Lobby lobby = LOBBY;
    for (u32 step = 0; step < steps; ++step) {
        FOR_EACH_LOCAL(index, setup.bodies) {
            enter_lobby(&lobby, index, bodies[index], ids[index], step != 0, &setup, attractors, levels);
        }
        GROUP_BARRIER();
        scan_in_group(0, setup.buckets + 1, 0, counts, starts, partial);
        FOR_EACH_LOCAL(index, setup.bodies)
        leave_lobby(&lobby, index, &setup, starts, bodies, ids, places, bounds, tracks);
        FOR_EACH_LOCAL(index, COUNTER_WORDS(setup.max_rounds)) counters[index] = 0;
        GROUP_BARRIER();
        FOR_EACH_LOCAL(index, setup.bodies) find_contacts_of(&field, index, bounces != 0);
        GROUP_BARRIER();
        close_in_group(&field, 0, totals);
    }
}

KERNEL void list_overlaps(FIELD_PARAMETERS, GLOBAL Pair* pairs, u32 capacity) {
    const Field field = FIELD;
    FOR_EACH_GLOBAL(index, setup.bodies) {
        Search search = start_search(&field, SEARCH_OVERLAPS, index, 0);
        search.pairs = pairs;
        search.pair_capacity = capacity;
        search_grid(&field, &search, index + 1);
    }
}

KERNEL void find_cells(Setup setup, GLOBAL const Body* bodies, GLOBAL const u32* ids,
                       GLOBAL GridCell* cells) {
    FOR_EACH_GLOBAL(index, setup.bodies) {
        const Body body = bodies[index];
        cells[ids[index]] = grid_cell_of(&body, &setup);
    }
}

/// Fills the draw buffer. Each group adds up its bodies' kinetic energy.
KERNEL void paint(Setup setup, Anchor anchor, GLOBAL const Body* bodies, GLOBAL const u32* ids,
                  GLOBAL Sprite* sprites, GLOBAL double* energies) {
    LOCAL double partial[MAX_GROUP_SIZE];
    double energy = 0;
    FOR_EACH_GLOBAL(index, setup.bodies) {
        const Body body = bodies[index];
        sprites[ids[index]] = sprite_of(&body, ids[index], &setup, &anchor);
        energy += kinetic_energy(&body);
    }
    partial[LOCAL_ID] = energy;
    GROUP_BARRIER();
    if (LOCAL_ID != 0) return;
    for (u32 i = 1; i < LOCAL_SIZE; ++i) energy += partial[i];
    energies[GROUP_ID] = energy;
}
