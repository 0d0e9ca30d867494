// The bit-sliced engine: a word holds one plane of a team's 32 trials. A group runs a block of teams for many
// steps, then takes the next. Each work-item keeps to one team and takes a share of its moves, and
// neighbouring work-items have neighbouring teams, so that they read the same tables and adjacent words.
#include "compute/circuit/engine/gpu/kernel_parts.h"
#include "compute/circuit/engine/gpu/sliced_tables.h"

/// One work-item's view of its team. Each pointer to words is to the team's first one.
typedef struct {
    GLOBAL const SlicedMove* moves;
    GLOBAL const u32* lists;
    GLOBAL const u64* thresholds;
    u32 shift, events;
    u32 worker, workers;

    GLOBAL u32* planes;
    GLOBAL u32* waiting;  // for each move, the trials in which it is still in the running
    GLOBAL u32* won;      // and those in which it fired in this round
    GLOBAL u32* fired;    // for each event, the trials in which it fires
    GLOBAL u32* counts;   // for each event and then each rule, how often it has fired
    GLOBAL u32* held;     // for each conversion, the trials that it changes
    StepKey key;

    GLOBAL Firing* firings;
    GLOBAL u32* firing_count;
    u32 log_limit;
    u32 first_trial;  // counted from the engine's; it wraps below 0
    u64 step;
} Team;

#define FOR_EACH_SHARE(team, index, count) \
    NO_UNROLLING for (u32 index = (team)->worker; (index) < (count); (index) += (team)->workers)
#define FOR_EACH_LISTED(team, item, begin, end)                                                        \
    NO_UNROLLING for (GLOBAL const u32* item = (team)->lists + (begin), *past = (team)->lists + (end); \
                      (item) != past; ++(item))

/// `gate_passes` for all `trials`.
SHARED_FUNCTION u32 gate(StepKey key, u32 trials, u32 subject, u32 purpose, u64 threshold) {
    if (threshold >= THRESHOLD_ALWAYS) return trials;
    u32 passed = 0;
    for (u64 rest = threshold << 1; rest != 0 && trials != 0; rest <<= 1, ++purpose) {
        const u32 drawn = random_word(key, subject, purpose);
        const u32 wanted = 0U - (u32)(rest >> 63);
        passed |= trials & wanted & ~drawn;
        trials &= ~(drawn ^ wanted);
    }
    return passed;
}

/// The trials in which a move matches and passes its gate.
SHARED_FUNCTION u32 match(const Team* team, u32 index, u32 running) {
    const SlicedMove move = team->moves[index];
    u32 trials = running;
    for (u32 i = 0; i < 4; ++i) trials &= team->planes[move.first_tests[i]];
    if (trials == 0) return 0;
    FOR_EACH_LISTED(team, plane, move.tests, move.twins) trials &= team->planes[*plane];
    return gate(team->key, trials, move.subject, RULE_PURPOSE(move.rule), team->thresholds[move.rule]);
}

/// The `trials` that none of the listed moves has in `words`.
SHARED_FUNCTION u32 without(const Team* team, u32 trials, GLOBAL const u32* words, u32 begin, u32 end) {
    FOR_EACH_LISTED(team, other, begin, end) trials &= ~words[*other];
    return trials;
}

SHARED_FUNCTION void note_firings(const Team* team, u32 trials, u32 event, bool is_logged,
                                  LOCAL_POINTER u32* must_pause) {
    ATOMIC_ADD(&team->counts[event << team->shift], COUNT_BITS(trials));
    if (!is_logged) return;
    u32 at = ATOMIC_ADD(team->firing_count, COUNT_BITS(trials));
    NO_UNROLLING for (; trials != 0; trials &= trials - 1) {
        const Firing firing = {team->step, team->first_trial + LOWEST_BIT(trials), event};
        team->firings[at++] = firing;
    }
    if (at >= team->log_limit) ATOMIC_EXCHANGE(must_pause, 1U);
}

/// Fires a move in those of its `trials` in which no waiting rival has an earlier turn, and returns them. No
/// other move writes the same cell in the same trial, but one may write another trial of the same word.
SHARED_FUNCTION u32 fire_leaders(const Team* team, u32 index, u32 trials, GLOBAL const Writes* writes,
                                 LOCAL_POINTER u32* must_pause) {
    const SlicedMove move = team->moves[index];
    FOR_EACH_LISTED(team, rival, move.rivals, move.cleared) {
        u32 both = trials & team->waiting[*rival];
        if (both == 0) continue;
        const u32 rule = team->moves[*rival >> team->shift].rule;
        NO_UNROLLING for (; both != 0; both &= both - 1) {
            const u32 member = LOWEST_BIT(both);
            if (turn_of(team->key, member, rule) < turn_of(team->key, member, move.rule))
                trials ^= 1U << member;
        }
    }
    if (trials == 0) return 0;
    FOR_EACH_LISTED(team, plane, move.cleared, move.set) ATOMIC_AND(&team->planes[*plane], ~trials);
    FOR_EACH_LISTED(team, plane, move.set, move.end) ATOMIC_OR(&team->planes[*plane], trials);
    note_firings(team, trials, team->events + move.rule,
                 team->log_limit != 0 && writes[move.rule].is_recorded != 0, must_pause);
    return trials;
}

/// A move is out where it or a rival has fired. Returns whether it is left in any trial.
SHARED_FUNCTION bool drop_beaten(const Team* team, u32 index) {
    const u32 at = index << team->shift;
    u32 left = team->waiting[at] & ~team->won[at];
    if (left != 0)
        left = without(team, left, team->won, team->moves[index].rivals, team->moves[index].cleared);
    team->waiting[at] = left;
    return left != 0;
}

SHARED_FUNCTION u32 trials_triggered(const Team* team, GLOBAL const SlicedTrigger* triggers, u32 event,
                                     u32 running) {
    const SlicedTrigger trigger = triggers[event];
    const u32 seen = team->planes[trigger.watched] & running;
    if (seen == 0 || team->step < trigger.first_step || team->step > trigger.last_step) return 0;
    return gate(team->key, seen, event, EVENT_PURPOSE, trigger.threshold);
}

/// In file order, by one work-item. Returns the trials that they stop.
SHARED_FUNCTION u32 fire_events(const Team* team, GLOBAL const SlicedTrigger* triggers,
                                LOCAL_POINTER u32* must_pause) {
    u32 stopped = 0;
    NO_UNROLLING for (u32 event = 0; event < team->events; ++event) {
        const u32 trials = team->fired[event << team->shift];
        if (trials == 0) continue;
        const SlicedTrigger trigger = triggers[event];
        const u32 stride = 1U << team->shift;
        NO_UNROLLING for (u32 plane = trigger.first_plane; plane < trigger.past_plane; plane += stride) {
            team->planes[plane] &= ~trials;
        }
        team->planes[trigger.written] |= trials;
        note_firings(team, trials, event, team->log_limit != 0, must_pause);
        if (trigger.stops != 0) stopped |= trials;
    }
    return stopped;
}

/// Takes each block from its own `steps` entry to `launch.end_step`, or until the log is full. `conversions`
/// holds pairs of planes, from and to.
KERNEL void advance(Launch launch, Slicing slicing, GLOBAL const SlicedMove* moves, GLOBAL const u32* lists,
                    GLOBAL const Writes* writes, GLOBAL const u32* conversions,
                    GLOBAL const SlicedTrigger* triggers, GLOBAL u32* all_planes, GLOBAL u32* all_scratch,
                    GLOBAL const u64* thresholds, GLOBAL u64* steps, GLOBAL u32* totals,
                    GLOBAL Firing* firings, GLOBAL u32* firing_count) {
    // These two hold the number of the last round in which it was so, and so need no clearing.
    LOCAL u32 any_left;
    LOCAL u32 any_fired;
    LOCAL u32 running_teams;
    LOCAL u32 must_pause;  // the log is full, or all trials have stopped

    const u32 shift = slicing.shift;
    const u32 place = LOCAL_ID & ((1U << shift) - 1);
    Team team;
    team.moves = moves;
    team.lists = lists;
    team.thresholds = thresholds;
    team.shift = shift;
    team.events = launch.events;
    team.worker = LOCAL_ID >> shift;
    team.workers = LOCAL_SIZE >> shift;
    team.waiting = all_scratch + (GROUP_ID * team_scratch_words(launch, slicing) << shift) + place;
    team.won = team.waiting + (slicing.moves << shift);
    team.fired = team.won + (slicing.moves << shift);
    team.held = team.fired + (launch.events << shift);
    team.counts = team.held + (slicing.conversions << shift);
    team.firings = firings;
    team.firing_count = firing_count;
    team.log_limit = launch.log_limit;
    FOR_EACH_SHARE(&team, event, launch.events + launch.rules) team.counts[event << shift] = 0;
    GLOBAL u32* gated = slicing.has_twins != 0 ? team.won : team.waiting;
    u32 round = 0;

    for (u32 block = GROUP_ID; block < slicing.blocks; block += GROUP_COUNT) {
        const u32 number = (block << shift) + place;
        const u64 of_team = team_key(launch.seed, launch.first_trial / TEAM_SIZE + number);
        team.planes = all_planes + ((u64)block * slicing.planes << shift) + place;
        team.first_trial = number * TEAM_SIZE - (u32)(launch.first_trial % TEAM_SIZE);
        team.step = steps[block];
        if (LOCAL_ID == 0) {
            u32 count = 0;
            NO_UNROLLING for (u32 i = 0; i < 1U << shift; ++i) count +=
                team.planes[slicing.running + i] != 0 ? 1 : 0;
            running_teams = count;
            any_left = any_fired = round;
            must_pause =
                count == 0 || (launch.log_limit != 0 && ATOMIC_ADD(firing_count, 0U) >= launch.log_limit);
        }
        GROUP_BARRIER();

        for (; team.step < launch.end_step && must_pause == 0; ++team.step) {
            team.key = step_key(of_team, team.step);
            const u32 running = team.planes[slicing.running];
            FOR_EACH_SHARE(&team, move, slicing.moves) gated[move << shift] = match(&team, move, running);
            GROUP_BARRIER();
            FOR_EACH_SHARE(&team, move, slicing.has_twins != 0 ? slicing.moves : 0) {
                team.waiting[move << shift] =
                    without(&team, gated[move << shift], gated, moves[move].twins, moves[move].rivals);
            }
            GROUP_BARRIER();

            do {
                ++round;
                FOR_EACH_SHARE(&team, move, slicing.moves) {
                    const u32 trials = team.waiting[move << shift];
                    team.won[move << shift] =
                        trials != 0 ? fire_leaders(&team, move, trials, writes, &must_pause) : 0;
                }
                GROUP_BARRIER();
                FOR_EACH_SHARE(&team, move, slicing.moves) {
                    if (drop_beaten(&team, move)) ATOMIC_EXCHANGE(&any_left, round);
                }
                GROUP_BARRIER();
            } while (any_left == round);

            const bool converts =
                launch.conversion_interval != 0 && team.step % launch.conversion_interval == 0;
            FOR_EACH_SHARE(&team, i, converts ? slicing.conversions : 0) {
                team.held[i << shift] = ATOMIC_AND(&team.planes[conversions[2 * i]], ~running) & running;
            }
            GROUP_BARRIER();
            FOR_EACH_SHARE(&team, i, converts ? slicing.conversions : 0) {
                ATOMIC_OR(&team.planes[conversions[2 * i + 1]], team.held[i << shift]);
            }
            GROUP_BARRIER();

            FOR_EACH_SHARE(&team, event, launch.events) {
                const u32 trials = trials_triggered(&team, triggers, event, running);
                team.fired[event << shift] = trials;
                if (trials != 0) ATOMIC_EXCHANGE(&any_fired, round);
            }
            GROUP_BARRIER();
            const u32 stopped =
                any_fired == round && team.worker == 0 ? fire_events(&team, triggers, &must_pause) : 0;
            if (stopped != 0) {
                team.planes[slicing.running] = running & ~stopped;
                team.planes[slicing.stopped] |= stopped;
                if (stopped == running && ATOMIC_ADD(&running_teams, 0U - 1U) == 1)
                    ATOMIC_EXCHANGE(&must_pause, 1U);
            }
            GROUP_BARRIER();
        }
        GROUP_BARRIER();
        if (LOCAL_ID == 0) steps[block] = team.step;
    }

    FOR_EACH_SHARE(&team, event, launch.events + launch.rules) {
        if (team.counts[event << shift] != 0) add_to_total(totals, event, team.counts[event << shift]);
    }
    check_loops(launch.test_turns, firing_count);
}

/// Where a team's word of a plane is.
SHARED_FUNCTION u64 word_of(Slicing slicing, u32 team, u32 plane) {
    return (((u64)(team >> slicing.shift) * slicing.planes + plane) << slicing.shift) +
           (team & ((1U << slicing.shift) - 1));
}

/// Makes the planes from the slots of all trials, which lie `stride` apart. With 0 all get the same.
KERNEL void pack(Launch launch, Slicing slicing, GLOBAL const u32* state_starts, GLOBAL const i8* states,
                 GLOBAL const i8* cells, u32 stride, GLOBAL u32* planes, GLOBAL u32* firing_count) {
    for (u32 team = GROUP_ID; team < slicing.blocks << slicing.shift; team += GROUP_COUNT) {
        const u32 first = team * TEAM_SIZE - (u32)(launch.first_trial % TEAM_SIZE);
        u32 members = 0;
        for (u32 member = 0; member < TEAM_SIZE; ++member)
            members |= first + member < launch.trials ? 1U << member : 0;
        FOR_EACH_LOCAL(slot, launch.slots) {
            for (u32 plane = state_starts[slot]; plane < state_starts[slot + 1]; ++plane) {
                u32 word = stride == 0 && cells[slot] == states[plane] ? members : 0;
                for (u32 rest = stride == 0 ? 0 : members; rest != 0; rest &= rest - 1) {
                    if (cells[(u64)(first + LOWEST_BIT(rest)) * stride + slot] == states[plane])
                        word |= rest & (0U - rest);
                }
                planes[word_of(slicing, team, plane)] = word;
            }
        }
    }
    check_loops(launch.test_turns, firing_count);
}

/// Writes out the slots of `count` trials from `first` on.
KERNEL void unpack(Launch launch, Slicing slicing, GLOBAL const u32* state_starts, GLOBAL const i8* states,
                   GLOBAL const u32* planes, u32 first, u32 count, GLOBAL i8* cells,
                   GLOBAL u32* firing_count) {
    for (u32 index = GROUP_ID; index < count; index += GROUP_COUNT) {
        const u32 seat = (u32)(launch.first_trial % TEAM_SIZE) + first + index;
        FOR_EACH_LOCAL(slot, launch.slots) {
            for (u32 plane = state_starts[slot]; plane < state_starts[slot + 1]; ++plane) {
                if ((planes[word_of(slicing, seat / TEAM_SIZE, plane)] >> seat % TEAM_SIZE & 1U) != 0)
                    cells[(u64)index * launch.slots + slot] = states[plane];
            }
        }
    }
    check_loops(launch.test_turns, firing_count);
}
