// A step: locate, sum_counts, scan_counts, scatter (a counting sort), wake_contacts, some rounds over the
// whole device, and close_step, in which one group runs the remaining, nearly empty rounds. The host never
// waits.
#include "compute/asteroids/rounds.h"

#define FIELD_PARAMETERS                                                                             \
    Setup setup, GLOBAL const Level *levels, GLOBAL const u32 *starts, GLOBAL Body *bodies,          \
        GLOBAL const u32 *ids, GLOBAL const u32 *places, GLOBAL float *bounds, GLOBAL Track *tracks, \
        GLOBAL Choice *choices, GLOBAL u32 *lists, GLOBAL u32 *counters
#define FIELD {&setup, levels, starts, bodies, ids, places, bounds, tracks, choices, lists, counters}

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

/// Ends the step before if `ends_step`, kicks, and counts each body into its bucket. `seats` gets its bucket
/// and its rank there.
KERNEL void locate(Setup setup, GLOBAL const Attractor* attractors, GLOBAL const Level* levels, u32 ends_step,
                   GLOBAL Body* bodies, GLOBAL Entry* entries, GLOBAL u32* seats, GLOBAL u32* counts) {
    FOR_EACH_GLOBAL(index, setup.bodies) {
        Body body = bodies[index];
        if (ends_step) end_step(&body, &setup, attractors);
        kick(&body, &setup, attractors);
        bodies[index] = body;
        const Entry entry = entry_of(&body, &setup);
        const u32 bucket = bucket_of(entry, &setup, levels);
        entries[index] = entry;
        seats[index] = bucket;
        seats[setup.stride + index] = ATOMIC_ADD(&counts[bucket], 1U);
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

#define SCAN_RUN 8U

/// Turns the counts into starts, and clears them for the next step.
KERNEL void scan_counts(u32 buckets, u32 share, GLOBAL const u32* sums, GLOBAL u32* counts,
                        GLOBAL u32* starts) {
    LOCAL u32 before;
    LOCAL u32 partial[2][MAX_GROUP_SIZE];
    if (LOCAL_ID == 0) before = 0;
    GROUP_BARRIER();
    u32 earlier = 0;
    FOR_EACH_LOCAL(group, GROUP_ID) earlier += sums[group];
    ATOMIC_ADD(&before, earlier);
    GROUP_BARRIER();

    u32 carry = before;
    const u32 end = min(buckets, (GROUP_ID + 1) * share);
    for (u32 tile = GROUP_ID * share; tile < end; tile += SCAN_RUN * LOCAL_SIZE) {
        const u32 first = tile + SCAN_RUN * LOCAL_ID;
        u32 own = 0;
        for (u32 i = first; i < min(end, first + SCAN_RUN); ++i) own += counts[i];
        partial[0][LOCAL_ID] = own;
        GROUP_BARRIER();
        u32 side = 0;
        for (u32 distance = 1; distance < LOCAL_SIZE; distance *= 2) {
            partial[side ^ 1][LOCAL_ID] =
                partial[side][LOCAL_ID] + (LOCAL_ID >= distance ? partial[side][LOCAL_ID - distance] : 0);
            side ^= 1;
            GROUP_BARRIER();
        }
        u32 start = carry + partial[side][LOCAL_ID] - own;
        carry += partial[side][LOCAL_SIZE - 1];
        for (u32 i = first; i < min(end, first + SCAN_RUN); ++i) {
            starts[i] = start;
            start += counts[i];
            counts[i] = 0;
        }
        GROUP_BARRIER();
    }
}

KERNEL void scatter(Setup setup, GLOBAL const u32* starts, GLOBAL const u32* seats,
                    GLOBAL const Entry* entries, GLOBAL const Body* old_bodies, GLOBAL const u32* old_ids,
                    GLOBAL Body* bodies, GLOBAL u32* ids, GLOBAL u32* places, GLOBAL float* bounds,
                    GLOBAL Track* tracks, GLOBAL u32* counters) {
    FOR_EACH_GLOBAL(index, setup.bodies) {
        const u32 to = starts[seats[index]] + seats[setup.stride + index];
        const Entry entry = entries[index];
        const Track fresh = {0.0, 0, 0};
        bodies[to] = old_bodies[index];
        ids[to] = old_ids[index];
        for (u32 axis = 0; axis < 3; ++axis) places[(u64)axis * setup.stride + to] = entry.place[axis];
        bounds[to] = entry.bound;
        tracks[index] = fresh;
    }
    FOR_EACH_GLOBAL(index, COUNTER_WORDS(setup.max_rounds)) counters[index] = 0;
}

KERNEL void wake_contacts(FIELD_PARAMETERS) {
    const Field field = FIELD;
    FOR_EACH_GLOBAL(index, setup.bodies) {
        Search search = start_search(&field, SEARCH_WAKE, index, 0);
        search_grid(&field, &search, index + 1);
        wake_at_wall(&field, index);
    }
}

KERNEL void count_all_passing(FIELD_PARAMETERS) {
    const Field field = FIELD;
    FOR_EACH_GLOBAL(index, setup.bodies) count_passing(&field, index);
}

KERNEL void choose_awake(FIELD_PARAMETERS, u32 round) {
    const Field field = FIELD;
    const u32 count = counters[AWAKE_COUNT(round)];
    FOR_EACH_GLOBAL(i, count) choose(&field, AWAKE_LIST(&field, round)[i], round);
}

/// A poked body's contacts are all with awake ones, so it pokes nobody new and the list holds still.
KERNEL void choose_poked(FIELD_PARAMETERS, u32 round) {
    const Field field = FIELD;
    const u32 count = counters[POKED_COUNT(round)];
    FOR_EACH_GLOBAL(i, count) choose(&field, POKED_LIST(&field)[i], round);
}

KERNEL void settle_round(FIELD_PARAMETERS, u32 round) {
    const Field field = FIELD;
    const u32 awake = counters[AWAKE_COUNT(round)];
    const u32 count = awake + counters[POKED_COUNT(round)];
    FOR_EACH_GLOBAL(i, count)
    settle(&field, i < awake ? AWAKE_LIST(&field, round)[i] : POKED_LIST(&field)[i - awake], round);
}

/// For one group. Runs the rounds from `round` on, and adds the step to the totals.
KERNEL void close_step(FIELD_PARAMETERS, u32 round, u32 few, GLOBAL Totals* totals) {
    const Field field = FIELD;
    for (; round <= setup.max_rounds && counters[AWAKE_COUNT(round)] != 0; ++round) {
        const u32 awake = counters[AWAKE_COUNT(round)];
        FOR_EACH_LOCAL(i, awake) choose(&field, AWAKE_LIST(&field, round)[i], round);
        GROUP_BARRIER();
        const u32 poked = counters[POKED_COUNT(round)];
        FOR_EACH_LOCAL(i, poked) choose(&field, POKED_LIST(&field)[i], round);
        GROUP_BARRIER();
        FOR_EACH_LOCAL(i, awake + poked) {
            settle(&field, i < awake ? AWAKE_LIST(&field, round)[i] : POKED_LIST(&field)[i - awake], round);
        }
        GROUP_BARRIER();
    }
    if (LOCAL_ID == 0) add_up(&field, totals, few);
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
