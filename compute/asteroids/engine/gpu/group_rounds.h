// A round as the work-items of a group run it: in phases, with a barrier after each. The phases are turns of
// one loop, because PoCL takes minutes to compile barriers that are spread over nested ones.
#ifndef TRIPTYCH_ASTEROIDS_GROUP_ROUNDS_H
#define TRIPTYCH_ASTEROIDS_GROUP_ROUNDS_H

#include "compute/asteroids/engine/collision/rounds.h"

#define TRAIL_PHASES 7U
/// For the awake bodies, and again for the poked.
#define CHOICE_PHASES 3U
#define SETTLING_PHASE (TRAIL_PHASES + 2 * CHOICE_PHASES)

/// A group's local memory.
typedef struct {
    Choice found[MAX_GROUP_SIZE];    ///< by each work-item, for a wide body
    Real obstacles[MAX_GROUP_SIZE];  ///< likewise
    u32 numbers[MAX_GROUP_SIZE];     ///< the wide bodies, or the work-items' sums in a scan
    u32 wide[2];                     ///< how many of the awake and of the poked bodies are
} Workshop;

SHARED_FUNCTION void clear_workshop(LOCAL_POINTER Workshop* shop) {
    if (LOCAL_ID == 0) shop->wide[0] = shop->wide[1] = 0;
}

SHARED_FUNCTION u32 first_phase(const Field* field, u32 round) {
    return wants_trails(field, field->counters[AWAKE_COUNT(round)]) ? 0 : TRAIL_PHASES;
}

/// Measures, plans, clears the counts, counts, sums, scans and stores.
SHARED_FUNCTION void lay_trails_in_phase(const Field* field, u32 phase, LOCAL_POINTER Workshop* shop) {
    const Share share = {LOCAL_ID, LOCAL_SIZE};
    if (phase == 0) {
        measure_trails(field, share);
    } else if (phase == 1) {
        if (LOCAL_ID == 0) plan_trails(field);
    } else if (phase == 3 || phase == 6) {
        sort_trails(field, share, phase == 6);
    } else {
        const u32 length = trail_cells(field) + 2;
        const u32 run = length / LOCAL_SIZE + 1;
        u32 sum = 0;
        for (u32 earlier = 0; phase == 5 && earlier < LOCAL_ID; ++earlier) sum += shop->numbers[earlier];
        for (u32 bucket = run * LOCAL_ID; bucket < min(length, run * (LOCAL_ID + 1)); ++bucket) {
            if (phase == 5) TRAIL_STARTS(field)[bucket] = sum;
            if (phase != 2) sum += TRAIL_COUNTS(field)[bucket];
            if (phase != 4) TRAIL_COUNTS(field)[bucket] = 0;
        }
        if (phase == 4) shop->numbers[LOCAL_ID] = sum;
    }
}

/// Whether a body's search is too much for one work-item: a giant's or a bullet's.
SHARED_FUNCTION bool is_wide(const Field* field, u32 index) {
    const Body body = field->bodies[index];
    const Real path = speed_of(&body) * (field->setup->dt - field->tracks[index].since);
    return larger(16 * body.radius, path) * field->setup->inverse_unit > 64;
}

/// Each work-item chooses for its share of the list, but sets the wide bodies aside. Then the group divides
/// itself among those, and at last one work-item for each gathers what was found.
SHARED_FUNCTION void choose_in_phase(const Field* field, u32 round, u32 poked, u32 phase, Share share,
                                     LOCAL_POINTER Workshop* shop) {
    GLOBAL const u32* list = poked != 0 ? POKED_LIST(field) : AWAKE_LIST(field, round);
    const u32 listed = field->counters[poked != 0 ? POKED_COUNT(round) : AWAKE_COUNT(round)];
    u32 wide = 0;
    if (phase != 0) wide = min(shop->wide[poked], LOCAL_SIZE);
    const bool helps = wide != 0 && (phase == 1 || LOCAL_ID < wide);
    const u32 end = phase == 0 ? listed : share.first + (helps ? 1 : 0);
    for (u32 i = share.first; i < end; i += share.stride) {
        u32 index = 0;
        Share part = whole_job();
        if (phase == 0) {
            index = list[i];
            if (poked == 0 && !must_choose(field, index, round)) continue;
            const u32 slot = is_wide(field, index) ? ATOMIC_ADD(&shop->wide[poked], 1U) : NOBODY;
            if (slot < LOCAL_SIZE) {
                shop->numbers[slot] = index;
                continue;
            }
        } else {
            index = shop->numbers[LOCAL_ID % wide];
            part.first = LOCAL_ID / wide;
            part.stride = (LOCAL_SIZE - 1 - LOCAL_ID % wide) / wide + 1;
        }
        Search search = start_search(field, SEARCH_CHOOSE, index, round);
        search.pokes = poked == 0 && round != 0;
        if (phase != 2) choose(field, &search, part);
        for (u32 item = LOCAL_ID; phase == 2 && item < LOCAL_SIZE; item += wide) {
            prefer(field, &search.best, shop->found[item].rank, shop->found[item].partner);
            note_obstacle(&search, shop->obstacles[item]);
        }
        if (phase == 1) {
            shop->found[LOCAL_ID] = search.best;
            shop->obstacles[LOCAL_ID] = search.obstacle;
        } else {
            announce_choice(field, &search);
        }
    }
}

/// It also takes up the trails, which the bounces make stale.
SHARED_FUNCTION void settle_some(const Field* field, u32 round, Share share) {
    if (share.first == 0) field->counters[TRAIL_LENGTH] = field->counters[TRAIL_SCALE] = 0;
    const u32 awake = field->counters[AWAKE_COUNT(round)];
    const u32 count = awake + field->counters[POKED_COUNT(round)];
    for (u32 i = share.first; i < count; i += share.stride) {
        const u32 index = i < awake ? AWAKE_LIST(field, round)[i] : POKED_LIST(field)[i - awake];
        if (settle(field, index, round)) keep_awake(field, index, round + 1);
    }
}

/// Runs the rounds from `round` on, and adds the step to the totals.
SHARED_FUNCTION void close_in_group(const Field* field, u32 round, GLOBAL Totals* totals,
                                    LOCAL_POINTER Workshop* shop) {
    const Share share = {LOCAL_ID, LOCAL_SIZE};
    clear_workshop(shop);
    GROUP_BARRIER();
    for (u32 phase = 0; round <= field->setup->max_rounds && field->counters[AWAKE_COUNT(round)] != 0;) {
        if (phase == 0) phase = first_phase(field, round);
        if (phase < TRAIL_PHASES) {
            lay_trails_in_phase(field, phase, shop);
        } else if (phase < SETTLING_PHASE) {
            const u32 turn = phase - TRAIL_PHASES;
            choose_in_phase(field, round, turn / CHOICE_PHASES, turn % CHOICE_PHASES, share, shop);
        } else {
            clear_workshop(shop);
            settle_some(field, round, share);
        }
        GROUP_BARRIER();
        round += phase == SETTLING_PHASE ? 1 : 0;
        phase = phase == SETTLING_PHASE ? 0 : phase + 1;
    }
    if (LOCAL_ID == 0) add_up(field, totals, MAX_GROUP_SIZE);
}

#endif
