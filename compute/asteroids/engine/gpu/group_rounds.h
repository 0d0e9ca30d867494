// A round of contacts as the work-items of a group run it: in phases, with a barrier after each. The phases
// are iterations of one loop, because PoCL takes minutes to compile barriers that are spread over nested
// ones.
#ifndef TRIPTYCH_ASTEROIDS_GROUP_ROUNDS_H
#define TRIPTYCH_ASTEROIDS_GROUP_ROUNDS_H

#include "compute/asteroids/engine/collision/rounds.h"

/// The phases that build the segment grid.
#define SEGMENT_PHASES 7U
/// The phases of choosing contacts. They run for the active bodies, and again for the rechecks.
#define CHOICE_PHASES 3U
#define RESPONSE_PHASE (SEGMENT_PHASES + 2 * CHOICE_PHASES)

/// What a group keeps in local memory during the rounds. `is_wide` says which bodies are wide.
typedef struct {
    Contact found[MAX_GROUP_SIZE];   ///< each work-item's best contact of a wide body
    Real obstacles[MAX_GROUP_SIZE];  ///< each work-item's `Search::obstacle` of that body
    u32 numbers[MAX_GROUP_SIZE];     ///< the wide bodies, or the work-items' sums in a scan
    u32 wide[2];                     ///< how many bodies of the active list and of the recheck list are wide
} LocalMemory;

SHARED_FUNCTION void clear_wide_counts(LOCAL_POINTER LocalMemory* memory) {
    if (LOCAL_ID == 0) memory->wide[0] = memory->wide[1] = 0;
}

SHARED_FUNCTION u32 first_phase(const StepBuffers* buffers, u32 round) {
    return wants_segment_grid(buffers, buffers->counters[ACTIVE_COUNT(round)]) ? 0 : SEGMENT_PHASES;
}

/// Runs one phase of building the segment grid. The phases measure, plan, clear the counts, count, sum, scan
/// and store.
SHARED_FUNCTION void build_segment_grid_in_phase(const StepBuffers* buffers, u32 phase,
                                                 LOCAL_POINTER LocalMemory* memory) {
    const WorkSlice slice = {LOCAL_ID, LOCAL_SIZE};
    if (phase == 0) {
        measure_overflow(buffers, slice);
    } else if (phase == 1) {
        if (LOCAL_ID == 0) plan_segment_grid(buffers);
    } else if (phase == 3 || phase == 6) {
        sort_segments(buffers, slice, phase == 6);
    } else {
        const u32 length = segment_cells(buffers) + 2;
        const u32 run = length / LOCAL_SIZE + 1;
        u32 sum = 0;
        for (u32 earlier = 0; phase == 5 && earlier < LOCAL_ID; ++earlier) sum += memory->numbers[earlier];
        for (u32 bucket = run * LOCAL_ID; bucket < min(length, run * (LOCAL_ID + 1)); ++bucket) {
            if (phase == 5) SEGMENT_STARTS(buffers)[bucket] = sum;
            if (phase != 2) sum += SEGMENT_COUNTS(buffers)[bucket];
            if (phase != 4) SEGMENT_COUNTS(buffers)[bucket] = 0;
        }
        if (phase == 4) memory->numbers[LOCAL_ID] = sum;
    }
}

/// Whether a body's search is too much for one work-item: a giant's or a bullet's.
SHARED_FUNCTION bool is_wide(const StepBuffers* buffers, u32 index) {
    const Body body = buffers->bodies[index];
    const Real path = speed_of(&body) * (buffers->setup->dt - buffers->histories[index].since);
    return larger(16 * body.radius, path) * buffers->setup->inverse_unit > 64;
}

/// Runs one phase of choosing contacts. First each work-item chooses for its slice of the list, but sets the
/// wide bodies aside. Then the group divides itself among those, and at last one work-item for each gathers
/// what was found.
SHARED_FUNCTION void choose_in_phase(const StepBuffers* buffers, u32 round, u32 rechecks, u32 phase,
                                     WorkSlice slice, LOCAL_POINTER LocalMemory* memory) {
    GLOBAL const u32* list = rechecks != 0 ? RECHECK_LIST(buffers) : ACTIVE_LIST(buffers, round);
    const u32 listed = buffers->counters[rechecks != 0 ? RECHECK_COUNT(round) : ACTIVE_COUNT(round)];
    u32 wide = 0;
    if (phase != 0) wide = min(memory->wide[rechecks], LOCAL_SIZE);
    const bool helps = wide != 0 && (phase == 1 || LOCAL_ID < wide);
    const u32 end = phase == 0 ? listed : slice.first + (helps ? 1 : 0);
    for (u32 i = slice.first; i < end; i += slice.stride) {
        u32 index = 0;
        WorkSlice part = all_work();
        if (phase == 0) {
            index = list[i];
            if (rechecks == 0 && !must_choose(buffers, index, round)) continue;
            const u32 slot = is_wide(buffers, index) ? ATOMIC_ADD(&memory->wide[rechecks], 1U) : NOBODY;
            if (slot < LOCAL_SIZE) {
                memory->numbers[slot] = index;
                continue;
            }
        } else {
            index = memory->numbers[LOCAL_ID % wide];
            part.first = LOCAL_ID / wide;
            part.stride = (LOCAL_SIZE - 1 - LOCAL_ID % wide) / wide + 1;
        }
        Search search = start_search(buffers, SEARCH_CHOOSE, index, round);
        search.requests_rechecks = rechecks == 0 && round != 0;
        if (phase != 2) choose_contact(buffers, &search, part);
        for (u32 item = LOCAL_ID; phase == 2 && item < LOCAL_SIZE; item += wide) {
            keep_more_urgent(buffers, &search.best, memory->found[item].priority,
                             memory->found[item].partner);
            note_obstacle(&search, memory->obstacles[item]);
        }
        if (phase == 1) {
            memory->found[LOCAL_ID] = search.best;
            memory->obstacles[LOCAL_ID] = search.obstacle;
        } else {
            publish_contact(buffers, &search);
        }
    }
}

/// Resolves the chosen contacts of a slice of the round's bodies. It also drops the segment grid, which the
/// bounces make stale.
SHARED_FUNCTION void resolve_slice(const StepBuffers* buffers, u32 round, WorkSlice slice) {
    if (slice.first == 0) {
        buffers->counters[OVERFLOW_LENGTH] = buffers->counters[SEGMENT_SCALE] = 0;
        count_round(buffers, round, MAX_GROUP_SIZE);
    }
    const u32 active = buffers->counters[ACTIVE_COUNT(round)];
    const u32 count = active + buffers->counters[RECHECK_COUNT(round)];
    for (u32 i = slice.first; i < count; i += slice.stride) {
        const u32 index = i < active ? ACTIVE_LIST(buffers, round)[i] : RECHECK_LIST(buffers)[i - active];
        if (resolve_contact(buffers, index, round)) list_as_active(buffers, index, round + 1);
    }
}

/// Runs the rounds from `round` on, and adds the step to the totals.
SHARED_FUNCTION void close_in_group(const StepBuffers* buffers, u32 round, GLOBAL Totals* totals,
                                    LOCAL_POINTER LocalMemory* memory) {
    const WorkSlice slice = {LOCAL_ID, LOCAL_SIZE};
    clear_wide_counts(memory);
    GROUP_BARRIER();
    for (u32 phase = 0; buffers->counters[ACTIVE_COUNT(round)] != 0;) {
        if (phase == 0) phase = first_phase(buffers, round);
        if (phase < SEGMENT_PHASES) {
            build_segment_grid_in_phase(buffers, phase, memory);
        } else if (phase < RESPONSE_PHASE) {
            const u32 choice_phase = phase - SEGMENT_PHASES;
            choose_in_phase(buffers, round, choice_phase / CHOICE_PHASES, choice_phase % CHOICE_PHASES, slice,
                            memory);
        } else {
            clear_wide_counts(memory);
            resolve_slice(buffers, round, slice);
        }
        GROUP_BARRIER();
        round += phase == RESPONSE_PHASE ? 1 : 0;
        phase = phase == RESPONSE_PHASE ? 0 : phase + 1;
    }
    if (LOCAL_ID == 0) add_to_totals(buffers, totals);
}

#endif
