// A step: locate, sum_counts, scan_counts, scatter (a counting sort), find_contacts, some rounds over the
// whole device, and close_step, in which one group runs the remaining, nearly empty rounds. The host never
// waits. A small field would spend its time on launches, so step_in_one_group does all that, many times over.
//
// The file has three parts, since the two that search for contacts are slow to compile and few runs need
// both.
#include "compute/asteroids/engine/gpu/group_rounds.h"
#include "compute/asteroids/engine/gpu/sorting.h"
#include "compute/asteroids/engine/readings.h"

#define FIELD_PARAMETERS                                                                               \
    Setup setup, GLOBAL const Level *levels, GLOBAL u32 *starts, GLOBAL Body *bodies, GLOBAL u32 *ids, \
        GLOBAL u32 *places, GLOBAL float *bounds, GLOBAL Track *tracks, GLOBAL Choice *choices,        \
        GLOBAL u32 *lists, GLOBAL u32 *counters, GLOBAL Mark *marks, GLOBAL Event *events
/// `own` is a copy of the setup. Mesa 22's llvmpipe crashes while it compiles a varying index into an
/// argument.
#define FIELD(own)                             \
    {&(own),                                   \
     levels,                                   \
     starts,                                   \
     bodies,                                   \
     ids,                                      \
     places,                                   \
     bounds,                                   \
     tracks,                                   \
     choices,                                  \
     lists,                                    \
     lists + (u64)LIST_COLUMNS * setup.stride, \
     counters,                                 \
     counters + COLLISION_COUNT,               \
     marks,                                    \
     events}
#define LOBBY_PARAMETERS                                                                            \
    GLOBAL Body *waiting_bodies, GLOBAL u32 *waiting_ids, GLOBAL Entry *entries, GLOBAL u32 *seats, \
        GLOBAL u32 *counts
#define LOBBY {waiting_bodies, waiting_ids, entries, seats, counts}
#define READING_PARAMETERS                                                                   \
    Setup setup, GLOBAL const Body *bodies, GLOBAL const u32 *ids, GLOBAL const Mark *marks, \
        GLOBAL const Pull *pulls, GLOBAL const Attractor *attractors

/// The sources that a group holds in its local memory at a time.
#define TILE 128U

#if !defined(ONE_PART) || defined(PART_BASICS)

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

KERNEL void gather_sources(Setup setup, GLOBAL const Body* bodies, GLOBAL const u32* ids,
                           GLOBAL Body* sources) {
    FOR_EACH_GLOBAL(index, setup.bodies) {
        if (ids[index] >= setup.first_source) sources[ids[index] - setup.first_source] = bodies[index];
    }
}

/// The direct sum for the bodies `first` .. `end - 1`, in order of the sources' ids.
KERNEL void sum_pulls(Setup setup, GLOBAL const Attractor* attractors, GLOBAL const Body* sources,
                      GLOBAL const Body* bodies, u32 first, u32 end, GLOBAL Pull* pulls) {
    LOCAL Body tile[TILE];
    const u32 count = setup.bodies - setup.first_source;
    for (u32 base = first + GROUP_ID * LOCAL_SIZE; base < end; base += GLOBAL_SIZE) {
        const u32 index = min(base + LOCAL_ID, end - 1);
        const Body body = bodies[index];
        const Body centre = setup.recoils != 0 ? centre_of_frame(attractors) : body;
        Pull pull = {{0, 0, 0}, 0};
        Pull recoil = {{0, 0, 0}, 0};
        for (u32 start = 0; start < count; start += TILE) {
            const u32 length = min(TILE, count - start);
            FOR_EACH_LOCAL(i, length) tile[i] = sources[start + i];
            GROUP_BARRIER();
            for (u32 i = 0; i < length; ++i) {
                const Body source = tile[i];
                add_pull(&pull, &body, &source, &setup);
                if (setup.recoils != 0) add_pull(&recoil, &centre, &source, &setup);
            }
            GROUP_BARRIER();
        }
        for (int axis = 0; axis < 3; ++axis) pull.acceleration[axis] -= recoil.acceleration[axis];
        if (base + LOCAL_ID < end) pulls[index] = pull;
    }
}

KERNEL void apply_pulls(Setup setup, GLOBAL const Pull* pulls, u32 halves, GLOBAL Body* bodies) {
    FOR_EACH_GLOBAL(index, setup.bodies) {
        Body body = bodies[index];
        const Pull pull = pulls[index];
        kick_by(&body, &pull, halves, &setup);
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
    FOR_EACH_GLOBAL(index, COUNTER_WORDS(setup.max_rounds)) {
        if (index != CUT_FLAG) counters[index] = 0;
    }
}

SHARED_FUNCTION Real pulled_at(const Setup* setup, GLOBAL const Pull* pulls, u32 index) {
    return setup->first_source < setup->bodies ? pulls[index].potential : 0;
}

KERNEL void read_bodies(READING_PARAMETERS, Selection selection, GLOBAL Reading* readings) {
    FOR_EACH_GLOBAL(index, setup.bodies) {
        const u32 id = ids[index];
        const u32 slot = slot_in(selection, id);
        if (slot == NOBODY) continue;
        const Body body = bodies[index];
        readings[slot].body = body;
        readings[slot].potential_energy =
            potential_energy(&body, id, pulled_at(&setup, pulls, index), &setup, attractors);
        readings[slot].mark = marks[id];
    }
}

/// Fills the draw buffer. Each group adds up its bodies.
KERNEL void paint(READING_PARAMETERS, Anchor anchor, GLOBAL Sprite* sprites, GLOBAL Sums* sums) {
    LOCAL Sums partial[MAX_GROUP_SIZE];
    Sums own = {0, 0, 0};
    FOR_EACH_GLOBAL(index, setup.bodies) {
        const Body body = bodies[index];
        const u32 id = ids[index];
        sprites[id] = sprite_of(&body, id, marks[id], &setup, &anchor);
        add_sums(&own, sums_of(&body, id, pulled_at(&setup, pulls, index), &setup, attractors));
    }
    partial[LOCAL_ID] = own;
    GROUP_BARRIER();
    if (LOCAL_ID != 0) return;
    for (u32 i = 1; i < LOCAL_SIZE; ++i) add_sums(&own, partial[i]);
    sums[GROUP_ID] = own;
}

#endif

/// Searches the bodies after this one. `purpose` is any but SEARCH_CHOOSE.
SHARED_FUNCTION void find_contacts_of(const Field* field, u32 index, u32 purpose) {
    Search search = start_search(field, purpose, index, 0);
    search_grid(field, &search, index + 1);
    if (purpose != SEARCH_WAKE || field->setup->boundary != BOUNDARY_WALLS) return;
    const Body body = field->bodies[index];
    if (wall_contact(&body, 0, field->setup->dt, field->setup).partner != NOBODY) wake(field, index);
}

/// Ends each kernel whose loops the host cannot bound. A driver that has begun to cut loops short ends this
/// one after its first turn too.
SHARED_FUNCTION void check_loops(const Field* field) {
    u32 hash = 1;
    for (u32 turn = 0; turn < field->setup->test_turns; ++turn) hash = hash * hash + 1;
    if (hash != 26) ATOMIC_EXCHANGE(&field->counters[CUT_FLAG], 1U);
}

#if !defined(ONE_PART) || defined(PART_CONTACTS)

KERNEL void find_contacts(FIELD_PARAMETERS, u32 purpose) {
    Setup own = setup;
    const Field field = FIELD(own);
    FOR_EACH_GLOBAL(index, setup.bodies) find_contacts_of(&field, index, purpose);
    check_loops(&field);
}

/// For one group.
KERNEL void lay_trails(FIELD_PARAMETERS, u32 round) {
    LOCAL Workshop shop;
    Setup own = setup;
    const Field field = FIELD(own);
    for (u32 phase = first_phase(&field, round); phase < TRAIL_PHASES; ++phase) {
        lay_trails_in_phase(&field, phase, &shop);
        GROUP_BARRIER();
    }
}

KERNEL void choose_round(FIELD_PARAMETERS, u32 round, u32 poked) {
    LOCAL Workshop shop;
    Setup own = setup;
    const Field field = FIELD(own);
    const Share share = {GLOBAL_ID, GLOBAL_SIZE};
    clear_workshop(&shop);
    GROUP_BARRIER();
    for (u32 phase = 0; phase < CHOICE_PHASES; ++phase) {
        choose_in_phase(&field, round, poked, phase, share, &shop);
        GROUP_BARRIER();
    }
    check_loops(&field);
}

KERNEL void settle_round(FIELD_PARAMETERS, u32 round) {
    Setup own = setup;
    const Field field = FIELD(own);
    const Share share = {GLOBAL_ID, GLOBAL_SIZE};
    settle_some(&field, round, share);
    check_loops(&field);
}

KERNEL void close_step(FIELD_PARAMETERS, u32 round, GLOBAL Totals* totals) {
    LOCAL Workshop shop;
    Setup own = setup;
    const Field field = FIELD(own);
    close_in_group(&field, round, totals, &shop);
    check_loops(&field);
}

#endif
#if !defined(ONE_PART) || defined(PART_SMALL_FIELD)

/// Leaves the last step's drift to `end_last_step`.
KERNEL void step_in_one_group(FIELD_PARAMETERS, LOBBY_PARAMETERS, GLOBAL const Attractor* attractors,
                              u32 purpose, u32 steps, GLOBAL Totals* totals) {
    LOCAL u32 partial[2 * MAX_GROUP_SIZE];
    LOCAL Workshop shop;
    const Lobby lobby = LOBBY;
    for (u32 step = 0; step < steps; ++step) {
        Setup now = setup;
        now.step += step;
        const Field field = FIELD(now);
        FOR_EACH_LOCAL(index, setup.bodies) {
            enter_lobby(&lobby, index, bodies[index], ids[index], step != 0, &setup, attractors, levels);
        }
        GROUP_BARRIER();
        scan_in_group(0, setup.buckets + 1, 0, counts, starts, partial);
        FOR_EACH_LOCAL(index, setup.bodies)
        leave_lobby(&lobby, index, &setup, starts, bodies, ids, places, bounds, tracks);
        FOR_EACH_LOCAL(index, COUNTER_WORDS(setup.max_rounds)) {
            if (index != CUT_FLAG) counters[index] = 0;
        }
        GROUP_BARRIER();
        FOR_EACH_LOCAL(index, setup.bodies) find_contacts_of(&field, index, purpose);
        GROUP_BARRIER();
        close_in_group(&field, 0, totals, &shop);
    }
}

#endif
