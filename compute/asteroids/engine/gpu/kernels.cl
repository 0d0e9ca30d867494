// The asteroid kernels. A step is: locate, sum_counts, scan_counts and scatter (the broad phase's counting
// sort), find_contacts, some rounds over the whole device, and close_step, in which one group runs the
// remaining, nearly empty rounds. The drift is left to the next step's locate, or to end_steps. The host
// never waits. Few bodies would spend their time on launches, so step_in_one_group does all that, many times
// over.
//
// The file has four parts, since the three that search for contacts are slow to compile and few runs need
// more than one.
#include "compute/asteroids/engine/gpu/direct_sum.h"
#include "compute/asteroids/engine/gpu/group_rounds.h"
#include "compute/asteroids/engine/gpu/sorting.h"
#include "compute/asteroids/engine/readings.h"
#include "compute/asteroids/engine/soft/substep.h"

#define COLUMN_PARAMETER(Type, name) GLOBAL Type *name,
#define COLUMN_NAME(Type, name) name,
#define COLUMNS {FOR_EACH_COLUMN(COLUMN_NAME)}
#define STEP_PARAMETERS                                                                                     \
    Setup setup, GLOBAL const Level *levels, GLOBAL u32 *starts, GLOBAL Body *bodies, GLOBAL u32 *ids,      \
        GLOBAL u32 *centres, GLOBAL float *bounds, GLOBAL StepHistory *histories, GLOBAL Contact *contacts, \
        GLOBAL u32 *lists, GLOBAL u32 *counters,                                                            \
        FOR_EACH_COLUMN(COLUMN_PARAMETER) GLOBAL const Attractor *attractors, GLOBAL Real *pulls,           \
        GLOBAL Rotor *rotors, GLOBAL Event *events, GLOBAL Real *stresses
/// The initialiser of a StepBuffers. `own` is a copy of the setup, since Mesa 22's llvmpipe crashes while it
/// compiles a varying index into an argument.
#define STEP_BUFFERS(own)                      \
    {&(own),                                   \
     levels,                                   \
     starts,                                   \
     bodies,                                   \
     ids,                                      \
     centres,                                  \
     bounds,                                   \
     histories,                                \
     contacts,                                 \
     lists,                                    \
     lists + (u64)LIST_COLUMNS * setup.stride, \
     counters,                                 \
     counters + COLLISION_COUNT,               \
     COLUMNS,                                  \
     attractors,                               \
     pulls,                                    \
     rotors,                                   \
     events,                                   \
     stresses}
#define SORT_PARAMETERS                                                                     \
    GLOBAL Body *unsorted_bodies, GLOBAL u32 *unsorted_ids, GLOBAL BoundingSphere *spheres, \
        GLOBAL u32 *destinations, GLOBAL u32 *counts
#define SORT_BUFFERS {unsorted_bodies, unsorted_ids, spheres, destinations, counts}
#define READING_PARAMETERS                                                          \
    Setup setup, GLOBAL const Body *bodies, GLOBAL const u32 *ids,                  \
        FOR_EACH_COLUMN(COLUMN_PARAMETER) GLOBAL const Acceleration *accelerations, \
        GLOBAL const Attractor *attractors, GLOBAL const Rotor *rotors

#if !defined(ONE_PART) || defined(PART_BASICS)

/// Runs steps that have no contacts and no sources' gravity.
KERNEL void coast(Setup setup, GLOBAL const Attractor* attractors, u32 steps, GLOBAL Body* bodies,
                  GLOBAL Rotor* rotors) {
    Setup own = setup;
    FOR_EACH_GLOBAL(index, setup.bodies) {
        Body body = bodies[index];
        for (u32 step = 0; step < steps; ++step) {
            begin_step(&body, &own, attractors);
            end_step(&body, &own, attractors);
        }
        bodies[index] = body;
        if (is_sheared(&own) && own.spin_kind != SPIN_NONE) turn_spin_in_box(rotors[index].spin, &own);
    }
}

KERNEL void end_steps(Setup setup, GLOBAL const Attractor* attractors, GLOBAL Body* bodies,
                      GLOBAL Rotor* rotors) {
    Setup own = setup;
    FOR_EACH_GLOBAL(index, setup.bodies) {
        Body body = bodies[index];
        end_step(&body, &own, attractors);
        bodies[index] = body;
        if (is_sheared(&own) && own.spin_kind != SPIN_NONE) turn_spin_in_box(rotors[index].spin, &own);
    }
}

KERNEL void reverse(u32 count, u32 has_spin, GLOBAL Body* bodies, GLOBAL Rotor* rotors) {
    FOR_EACH_GLOBAL(index, count) {
        Body body = bodies[index];
        reverse_velocity(&body);
        if (has_spin != 0) reverse_spin(&rotors[index]);
        bodies[index] = body;
    }
}

/// Puts the sources in order of id. Those from `end_of_sources` on get no mass.
KERNEL void gather_sources(Setup setup, u32 end_of_sources, GLOBAL const Body* bodies, GLOBAL const u32* ids,
                           GLOBAL Body* sources) {
    FOR_EACH_GLOBAL(index, setup.bodies) {
        if (ids[index] < setup.first_source) continue;
        Body source = bodies[index];
        if (ids[index] >= end_of_sources) source.mass = 0;
        sources[ids[index] - setup.first_source] = source;
    }
}

/// The direct sum for the bodies `first` .. `end - 1`.
KERNEL void direct_sum(Setup setup, GLOBAL const Attractor* attractors, GLOBAL const Body* sources,
                       GLOBAL const Body* bodies, u32 first, u32 end, GLOBAL Acceleration* accelerations) {
    LOCAL Body tile[SOURCE_TILE];
    for (u32 base = first + GROUP_ID * LOCAL_SIZE; base < end; base += GLOBAL_SIZE) {
        const u32 index = min(base + LOCAL_ID, end - 1);
        const Body body = bodies[index];
        const Acceleration acceleration = sum_over_sources(&body, &setup, attractors, sources, tile);
        if (base + LOCAL_ID < end) accelerations[index] = acceleration;
    }
}

KERNEL void kick(Setup setup, GLOBAL const Acceleration* accelerations, u32 is_full_step, u32 is_held,
                 GLOBAL const u32* ids, GLOBAL const Real* pulls, GLOBAL Body* bodies) {
    FOR_EACH_GLOBAL(index, setup.bodies) {
        Body body = bodies[index];
        if (is_held != 0) {
            kick_by_pull(&body, pulls + (u64)3 * ids[index], &setup);
        } else {
            const Acceleration acceleration = accelerations[index];
            kick_by_sources(&body, &acceleration, is_full_step != 0, &setup);
        }
        bodies[index] = body;
    }
}

KERNEL void hold_gravity(u32 count, Real correction, GLOBAL const Acceleration* accelerations,
                         GLOBAL const u32* ids, GLOBAL Body* bodies, GLOBAL Real* pulls) {
    FOR_EACH_GLOBAL(index, count) {
        Body body = bodies[index];
        const Acceleration acceleration = accelerations[index];
        hold_acceleration(&body, &acceleration, correction, pulls + (u64)3 * ids[index]);
        if (correction != 0) bodies[index] = body;
    }
}

KERNEL void locate(STEP_PARAMETERS, SORT_PARAMETERS, u32 ends_step) {
    Setup own = setup;
    const SortBuffers unsorted = SORT_BUFFERS;
    FOR_EACH_GLOBAL(index, setup.bodies) {
        count_into_bucket(&unsorted, index, bodies[index], ids[index], ends_step != 0, &own, attractors,
                          levels);
    }
}

/// Adds up `slice` of the counts in each group.
KERNEL void sum_counts(u32 buckets, u32 slice, GLOBAL const u32* counts, GLOBAL u32* sums) {
    LOCAL u32 total;
    if (LOCAL_ID == 0) total = 0;
    GROUP_BARRIER();
    u32 sum = 0;
    FOR_EACH_LOCAL(i, slice) sum += GROUP_ID * slice + i < buckets ? counts[GROUP_ID * slice + i] : 0;
    ATOMIC_ADD(&total, sum);
    GROUP_BARRIER();
    if (LOCAL_ID == 0) sums[GROUP_ID] = total;
}

KERNEL void scan_counts(u32 buckets, u32 slice, GLOBAL const u32* sums, GLOBAL u32* counts,
                        GLOBAL u32* starts) {
    LOCAL u32 before;
    LOCAL u32 partial[2 * MAX_GROUP_SIZE];
    if (LOCAL_ID == 0) before = 0;
    GROUP_BARRIER();
    u32 earlier = 0;
    FOR_EACH_LOCAL(group, GROUP_ID) earlier += sums[group];
    ATOMIC_ADD(&before, earlier);
    GROUP_BARRIER();
    scan_in_group(GROUP_ID * slice, min(buckets, (GROUP_ID + 1) * slice), before, counts, starts, partial);
}

KERNEL void scatter(STEP_PARAMETERS, SORT_PARAMETERS) {
    const SortBuffers unsorted = SORT_BUFFERS;
    FOR_EACH_GLOBAL(index, setup.bodies)
    move_to_bucket(&unsorted, index, &setup, starts, bodies, ids, centres, bounds, histories);
    FOR_EACH_GLOBAL(index, COUNTER_WORDS) {
        if (index != LOOPS_CUT_FLAG) counters[index] = 0;
    }
}

SHARED_FUNCTION Real source_potential_at(const Setup* setup, GLOBAL const Acceleration* accelerations,
                                         u32 index) {
    return has_sources(setup) ? accelerations[index].potential : 0;
}

KERNEL void read_some(u32 count, GLOBAL const u32* ids, GLOBAL const Body* bodies, GLOBAL const Rotor* rotors,
                      u32 number, GLOBAL const u32* wanted, GLOBAL Body* some_bodies,
                      GLOBAL Rotor* some_rotors) {
    FOR_EACH_GLOBAL(index, count) {
        const u32 slot = slot_among(wanted, number, ids[index]);
        if (slot == NOBODY) continue;
        some_bodies[slot] = bodies[index];
        some_rotors[slot] = rotors[ids[index]];
    }
}

KERNEL void overwrite_some(u32 count, u32 step, GLOBAL const u32* ids, GLOBAL Body* bodies,
                           GLOBAL Rotor* rotors, FOR_EACH_COLUMN(COLUMN_PARAMETER) u32 number,
                           GLOBAL const u32* wanted, GLOBAL const Body* some_bodies,
                           GLOBAL const Rotor* some_rotors) {
    FOR_EACH_GLOBAL(index, count) {
        const u32 id = ids[index];
        const u32 slot = slot_among(wanted, number, id);
        if (slot == NOBODY) continue;
        bodies[index] = some_bodies[slot];
        rotors[id] = some_rotors[slot];
        mark_changed(&mark[id], step);
    }
}

KERNEL void read_bodies(READING_PARAMETERS, Selection selection, GLOBAL Reading* readings) {
    const Columns columns = COLUMNS;
    Setup own_setup = setup;
    FOR_EACH_GLOBAL(index, setup.bodies) {
        const u32 id = ids[index];
        const u32 slot = slot_in(selection, id);
        if (slot == NOBODY) continue;
        const Body body = bodies[index];
        readings[slot].body = body;
        const Rotor rotor = rotor_at(rotors, id, &own_setup);
        readings[slot].rotor = rotor;
        readings[slot].potential_energy =
            sums_of(&body, &rotor, id, source_potential_at(&own_setup, accelerations, index), &own_setup,
                    attractors)
                .potential_energy;
        readings[slot].columns = column_row(&columns, id);
    }
}

/// Fills the draw buffer. Each group adds up its bodies.
KERNEL void paint(READING_PARAMETERS, Anchor anchor, GLOBAL Sprite* sprites, GLOBAL Sums* sums) {
    LOCAL Sums partial[MAX_GROUP_SIZE];
    Sums own = {0, 0, 0};
    Setup own_setup = setup;
    Anchor own_anchor = anchor;
    FOR_EACH_GLOBAL(index, setup.bodies) {
        const Body body = bodies[index];
        const u32 id = ids[index];
        const Rotor rotor = rotor_at(rotors, id, &own_setup);
        sprites[id] = sprite_of(&body, id, mark[id], rotor, &own_setup, &own_anchor);
        add_sums(&own, sums_of(&body, &rotor, id, source_potential_at(&own_setup, accelerations, index),
                               &own_setup, attractors));
    }
    partial[LOCAL_ID] = own;
    GROUP_BARRIER();
    if (LOCAL_ID != 0) return;
    for (u32 i = 1; i < LOCAL_SIZE; ++i) add_sums(&own, partial[i]);
    sums[GROUP_ID] = own;
}

#endif

/// Searches the bodies after this one. `purpose` is any but SEARCH_CHOOSE.
SHARED_FUNCTION void find_contacts_of(const StepBuffers* buffers, u32 index, u32 purpose) {
    Search search = start_search(buffers, purpose, index, 0);
    search_grid(buffers, &search, index + 1);
    if (purpose != SEARCH_ACTIVATE || !has_obstacles(buffers->setup)) return;
    const Body body = buffers->bodies[index];
    if (wall_contact(&body, 0, buffers->setup->dt, buffers->setup, buffers->attractors).partner != NOBODY)
        activate(buffers, index);
}

/// Detects a driver that has cut a loop short, at the end of each kernel whose loops the host cannot bound.
/// Such a driver ends this loop after its first iteration too.
SHARED_FUNCTION void check_loops(const StepBuffers* buffers) {
    u32 hash = 1;
    for (u32 iteration = 0; iteration < buffers->setup->loop_check_iterations; ++iteration)
        hash = hash * hash + 1;
    if (hash != 26) ATOMIC_EXCHANGE(&buffers->counters[LOOPS_CUT_FLAG], 1U);
}

#if !defined(ONE_PART) || defined(PART_CONTACTS)

KERNEL void find_contacts(STEP_PARAMETERS, u32 purpose) {
    Setup own = setup;
    const StepBuffers buffers = STEP_BUFFERS(own);
    FOR_EACH_GLOBAL(index, setup.bodies) find_contacts_of(&buffers, index, purpose);
    check_loops(&buffers);
}

/// Builds the segment grid before a round, if that pays. Launch it with one group.
KERNEL void build_segment_grid(STEP_PARAMETERS, u32 round) {
    LOCAL LocalMemory memory;
    Setup own = setup;
    const StepBuffers buffers = STEP_BUFFERS(own);
    for (u32 phase = first_phase(&buffers, round); phase < SEGMENT_PHASES; ++phase) {
        build_segment_grid_in_phase(&buffers, phase, &memory);
        GROUP_BARRIER();
    }
}

KERNEL void choose_round(STEP_PARAMETERS, u32 round, u32 rechecks) {
    LOCAL LocalMemory memory;
    Setup own = setup;
    const StepBuffers buffers = STEP_BUFFERS(own);
    const WorkSlice slice = {GLOBAL_ID, GLOBAL_SIZE};
    clear_wide_counts(&memory);
    GROUP_BARRIER();
    for (u32 phase = 0; phase < CHOICE_PHASES; ++phase) {
        choose_in_phase(&buffers, round, rechecks, phase, slice, &memory);
        GROUP_BARRIER();
    }
    check_loops(&buffers);
}

KERNEL void resolve_round(STEP_PARAMETERS, u32 round) {
    Setup own = setup;
    const StepBuffers buffers = STEP_BUFFERS(own);
    const WorkSlice slice = {GLOBAL_ID, GLOBAL_SIZE};
    resolve_slice(&buffers, round, slice);
    check_loops(&buffers);
}

KERNEL void close_step(STEP_PARAMETERS, u32 round, GLOBAL Totals* totals) {
    LOCAL LocalMemory memory;
    Setup own = setup;
    const StepBuffers buffers = STEP_BUFFERS(own);
    close_in_group(&buffers, round, totals, &memory);
    check_loops(&buffers);
}

#endif
#if !defined(ONE_PART) || defined(PART_ONE_GROUP)

/// Runs `steps` steps in one group, but leaves the last one's drift to `end_steps`.
KERNEL void step_in_one_group(STEP_PARAMETERS, SORT_PARAMETERS, u32 purpose, u32 steps,
                              GLOBAL Totals* totals) {
    LOCAL u32 partial[2 * MAX_GROUP_SIZE];
    LOCAL LocalMemory memory;
    const SortBuffers unsorted = SORT_BUFFERS;
    for (u32 step = 0; step < steps; ++step) {
        Setup now = setup;
        now.step += step;
        const StepBuffers buffers = STEP_BUFFERS(now);
        FOR_EACH_LOCAL(index, setup.bodies) {
            count_into_bucket(&unsorted, index, bodies[index], ids[index], step != 0, &now, attractors,
                              levels);
        }
        GROUP_BARRIER();
        scan_in_group(0, setup.buckets + 1, 0, counts, starts, partial);
        FOR_EACH_LOCAL(index, setup.bodies)
        move_to_bucket(&unsorted, index, &setup, starts, bodies, ids, centres, bounds, histories);
        FOR_EACH_LOCAL(index, COUNTER_WORDS) {
            if (index != LOOPS_CUT_FLAG) counters[index] = 0;
        }
        GROUP_BARRIER();
        FOR_EACH_LOCAL(index, setup.bodies) find_contacts_of(&buffers, index, purpose);
        GROUP_BARRIER();
        close_in_group(&buffers, 0, totals, &memory);
    }
}

#endif
#if !defined(ONE_PART) || defined(PART_SOFT)

#if defined(__OPENCL_VERSION__)
#define KEEP_LARGER_FLOAT(pointer, value) atomic_max(pointer, as_uint(value))
#else
#define KEEP_LARGER_FLOAT(pointer, value) atomicMax(pointer, __float_as_uint(value))
#endif

#define SOFT_PARAMETERS                                                                               \
    SoftSetup soft_setup, GLOBAL Grain *grains, GLOBAL GrainLinks *links, GLOBAL SoftContact *listed, \
        GLOBAL SoftContact *kept, GLOBAL ContactRange *ranges, GLOBAL u32 *soft_counters
/// Declares `buffers` and `soft`.
#define DECLARE_SOFT_BUFFERS                              \
    Setup own = setup;                                    \
    const SoftSetup own_soft = soft_setup;                \
    StepBuffers buffers = STEP_BUFFERS(own);              \
    buffers.collisions = soft_counters + SOFT_COLLISIONS; \
    const SoftBuffers soft = {&own_soft, grains, links, listed, kept, ranges, soft_counters}

/// Keeps the largest of positive floats, whose bits are in the same order.
SHARED_FUNCTION void note_demand(GLOBAL u32* soft_counters, u32 kind, float demand) {
    if (demand > 0) KEEP_LARGER_FLOAT(&soft_counters[SOFT_DEMAND(kind)], demand);
}

/// Adds to a body's sums, with the atomics of 32 bits that every device has.
SHARED_FUNCTION void add_contact_sums(GLOBAL GrainLinks* links, const ContactSums* more) {
    GLOBAL u32* halves = (GLOBAL u32*)links->sums.words;
    for (int word = 0; word < SUM_WORDS; ++word) {
        if (more->words[word] == 0) continue;
        const u32 low = (u32)more->words[word];
        const u32 carry = ATOMIC_ADD(&halves[2 * word], low) + low < low ? 1 : 0;
        ATOMIC_ADD(&halves[2 * word + 1], (u32)((u64)more->words[word] >> 32) + carry);
    }
}

KERNEL void list_contacts(STEP_PARAMETERS, SOFT_PARAMETERS) {
    DECLARE_SOFT_BUFFERS;
    Demands largest = {{0, 0, 0, 0, 0, 0, 0}};
    const u32 levels_used = levels_in_use(&buffers);
    FOR_EACH_GLOBAL(index, setup.bodies) {
        const Body body = bodies[index];
        PartnerList list;
        list.count = 0;
        if (has_soft_contacts(&body))
            list_neighbours(&list, index, &body, levels_used, soft_setup.span, &buffers);
        finish_list(&list, &body, &buffers, &soft);
        const u32 first = list.count != 0 ? ATOMIC_ADD(&soft_counters[SOFT_LISTED], list.count) : 0;
        if (first + list.count <= soft_setup.capacity)
            keep_larger(&largest, start_grain(index, &body, &list, first, &buffers, &soft));
    }
    for (u32 kind = 0; kind < DEMAND_KINDS; ++kind) note_demand(soft_counters, kind, largest.of[kind]);
    check_loops(&buffers);
}

KERNEL void press_contacts(STEP_PARAMETERS, SOFT_PARAMETERS, u32 pass) {
    DECLARE_SOFT_BUFFERS;
    const u32 kind = kind_of_pass(pass, soft_counters, soft_setup.substeps);
    if (kind != 0 && GLOBAL_ID == 0) soft_counters[SOFT_PASS(pass + 1)] = NO_PASS;
    FOR_EACH_GLOBAL(index, kind != NO_PASS ? setup.bodies : 0) {
        const Body body = bodies[index];
        const ContactRange range = links[index].own;
        ContactSums total = {{0, 0, 0, 0, 0, 0, 0}};
        Virial virial = {{0, 0, 0, 0}};
        for (u32 at = range.first; at < range.first + range.count; ++at) {
            Pressing pressing;
            if (!load_pressing(&pressing, &listed[at], index, &body, &buffers, &soft)) continue;
            press(&pressing, pass, &own_soft);
            if (listed[at].age == 0 && pressing.age != 0)
                note_beginning(index, listed[at].partner, pressing.rate, pass, &buffers, &own_soft);
            store_history(&pressing, &listed[at]);
            ContactSums own_sums;
            ContactSums other_sums;
            for (int word = 0; word < SUM_WORDS; ++word) {
                own_sums.words[word] = (i64)rint(pressing.own[word]);
                other_sums.words[word] = (i64)rint(pressing.other[word]);
                total.words[word] += own_sums.words[word];
            }
            if (listed[at].partner >= FIRST_WALL) continue;
            add_contact_sums(&links[listed[at].partner], &other_sums);
            if (is_sheared(&own)) add_to_virial(&virial, pressing.gap, body.radius, own_sums.words);
        }
        add_contact_sums(&links[index], &total);
        if (is_sheared(&own))
            add_virial_to_stress(index, &virial, time_of_pass(pass, kind == LAST_PASS, &own_soft), &buffers,
                                 &own_soft);
    }
}

KERNEL void move_grains(STEP_PARAMETERS, SOFT_PARAMETERS, u32 pass) {
    DECLARE_SOFT_BUFFERS;
    const u32 kind = kind_of_pass(pass, soft_counters, soft_setup.substeps);
    FOR_EACH_GLOBAL(index, kind != NO_PASS ? setup.bodies : 0)
    move_grain(index, pass, kind == LAST_PASS, &buffers, &soft);
}

KERNEL void close_grains(STEP_PARAMETERS, SOFT_PARAMETERS) {
    DECLARE_SOFT_BUFFERS;
    const Real elapsed = end_span(&own, &soft);
    FOR_EACH_GLOBAL(index, setup.bodies) {
        const float speed = close_grain(index, elapsed, &buffers, &soft);
        note_demand(soft_counters, DEMAND_SPEED, speed);
        if (speed > soft_setup.still_speed) ATOMIC_ADD(&soft_counters[SOFT_MOVING], 1U);
        const u32 count = count_histories(links[index].own, &soft);
        keep_histories(index, count != 0 ? ATOMIC_ADD(&soft_counters[SOFT_KEPT], count) : 0, &buffers, &soft);
    }
}

#endif
