// The bit-sliced engine: a word holds one plane of a bitslice's 32 trials. A group runs a block of bitslices
// for many steps, then takes the next. Each work-item keeps to one bitslice and takes some of its moves, and
// neighbouring work-items have neighbouring bitslices, so that they read the same tables and adjacent words.
#include "compute/circuit/engine/gpu/kernel_parts.h"
#include "compute/circuit/engine/gpu/sliced_tables.h"

/// One work-item's view of its bitslice. Each pointer to words is to the bitslice's first one.
typedef struct {
    GLOBAL const SlicedMove* moves;
    GLOBAL const u32* lists;
    GLOBAL const u64* thresholds;
    u32 shift, events;
    u32 worker, workers;

    GLOBAL u32* planes;
    GLOBAL u32* pending;  // for each move, the trials in which it has neither fired nor been dropped
    GLOBAL u32* won;      // for each move, the trials in which it fired in this round
    GLOBAL u32* fired;    // for each event, the trials in which it fires
    GLOBAL u32* counts;   // for each event and then each rule, how often it has fired
    GLOBAL u32* held;     // for each conversion, the trials that it changes
    StepKey key;

    GLOBAL Firing* firings;
    GLOBAL u32* firing_count;
    u32 log_limit;
    u32 first_trial;  // the bitslice's first trial, counted from the engine's; it wraps below 0
    u64 step;
} Bitslice;

#define FOR_EACH_STRIDED(bitslice, index, count) \
    NO_UNROLLING for (u32 index = (bitslice)->worker; (index) < (count); (index) += (bitslice)->workers)
#define FOR_EACH_LISTED(bitslice, item, begin, end)                         \
    NO_UNROLLING for (GLOBAL const u32* item = (bitslice)->lists + (begin), \
                      *past = (bitslice)->lists + (end);                    \
                      (item) != past; ++(item))

/// `bernoulli` for all `trials`.
SHARED_FUNCTION u32 draw(StepKey key, u32 trials, u32 subject, u32 purpose, u64 threshold) {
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

/// The trials in which a move matches and survives its draw.
SHARED_FUNCTION u32 match(const Bitslice* bitslice, u32 index, u32 running) {
    const SlicedMove move = bitslice->moves[index];
    u32 trials = running;
    for (u32 i = 0; i < 4; ++i) trials &= bitslice->planes[move.first_tests[i]];
    if (trials == 0) return 0;
    FOR_EACH_LISTED(bitslice, plane, move.tests, move.self_conflicts) trials &= bitslice->planes[*plane];
    return draw(bitslice->key, trials, move.subject, RULE_PURPOSE(move.rule),
                bitslice->thresholds[move.rule]);
}

/// The `trials` that none of the listed moves has in `words`.
SHARED_FUNCTION u32 without(const Bitslice* bitslice, u32 trials, GLOBAL const u32* words, u32 begin,
                            u32 end) {
    FOR_EACH_LISTED(bitslice, other, begin, end) trials &= ~words[*other];
    return trials;
}

SHARED_FUNCTION void record_firings(const Bitslice* bitslice, u32 trials, u32 event, bool is_logged,
                                    LOCAL_POINTER u32* must_pause) {
    ATOMIC_ADD(&bitslice->counts[event << bitslice->shift], COUNT_BITS(trials));
    if (!is_logged) return;
    u32 at = ATOMIC_ADD(bitslice->firing_count, COUNT_BITS(trials));
    NO_UNROLLING for (; trials != 0; trials &= trials - 1) {
        const Firing firing = {bitslice->step, bitslice->first_trial + LOWEST_BIT(trials), event};
        bitslice->firings[at++] = firing;
    }
    if (at >= bitslice->log_limit) ATOMIC_EXCHANGE(must_pause, 1U);
}

/// Fires a move in those of its `trials` in which no conflicting move is pending and earlier, and returns
/// them. No other move writes the same cell in the same trial, but one may write another trial of the same
/// word.
SHARED_FUNCTION u32 fire_winners(const Bitslice* bitslice, u32 index, u32 trials, GLOBAL const Writes* writes,
                                 LOCAL_POINTER u32* must_pause) {
    const SlicedMove move = bitslice->moves[index];
    FOR_EACH_LISTED(bitslice, other, move.conflicts, move.cleared) {
        u32 both = trials & bitslice->pending[*other];
        if (both == 0) continue;
        const u32 rule = bitslice->moves[*other >> bitslice->shift].rule;
        NO_UNROLLING for (; both != 0; both &= both - 1) {
            const u32 trial_bit = LOWEST_BIT(both);
            if (order_key(bitslice->key, trial_bit, rule) < order_key(bitslice->key, trial_bit, move.rule))
                trials ^= 1U << trial_bit;
        }
    }
    if (trials == 0) return 0;
    FOR_EACH_LISTED(bitslice, plane, move.cleared, move.set) ATOMIC_AND(&bitslice->planes[*plane], ~trials);
    FOR_EACH_LISTED(bitslice, plane, move.set, move.end) ATOMIC_OR(&bitslice->planes[*plane], trials);
    record_firings(bitslice, trials, bitslice->events + move.rule,
                   bitslice->log_limit != 0 && writes[move.rule].is_recorded != 0, must_pause);
    return trials;
}

/// Drops a move from the trials in which it or a conflicting move has fired. Returns whether it is left in
/// any trial.
SHARED_FUNCTION bool drop_losers(const Bitslice* bitslice, u32 index) {
    const u32 at = index << bitslice->shift;
    u32 left = bitslice->pending[at] & ~bitslice->won[at];
    if (left != 0)
        left = without(bitslice, left, bitslice->won, bitslice->moves[index].conflicts,
                       bitslice->moves[index].cleared);
    bitslice->pending[at] = left;
    return left != 0;
}

SHARED_FUNCTION u32 trials_triggered(const Bitslice* bitslice, GLOBAL const SlicedTrigger* triggers,
                                     u32 event, u32 running) {
    const SlicedTrigger trigger = triggers[event];
    const u32 seen = bitslice->planes[trigger.watched] & running;
    if (seen == 0 || bitslice->step < trigger.first_step || bitslice->step > trigger.last_step) return 0;
    return draw(bitslice->key, seen, event, EVENT_PURPOSE, trigger.threshold);
}

/// Fires the events in file order, on one work-item. Returns the trials that they stop.
SHARED_FUNCTION u32 fire_events(const Bitslice* bitslice, GLOBAL const SlicedTrigger* triggers,
                                LOCAL_POINTER u32* must_pause) {
    u32 stopped = 0;
    NO_UNROLLING for (u32 event = 0; event < bitslice->events; ++event) {
        const u32 trials = bitslice->fired[event << bitslice->shift];
        if (trials == 0) continue;
        const SlicedTrigger trigger = triggers[event];
        const u32 stride = 1U << bitslice->shift;
        NO_UNROLLING for (u32 plane = trigger.first_plane; plane < trigger.past_plane; plane += stride) {
            bitslice->planes[plane] &= ~trials;
        }
        bitslice->planes[trigger.written] |= trials;
        record_firings(bitslice, trials, event, bitslice->log_limit != 0, must_pause);
        if (trigger.stops != 0) stopped |= trials;
    }
    return stopped;
}

/// Takes each block from its own `steps` entry to `parameters.end_step`, or until the log is full.
/// `conversions` holds pairs of planes, from and to.
KERNEL void advance(KernelParameters parameters, SlicedSizes sizes, GLOBAL const SlicedMove* moves,
                    GLOBAL const u32* lists, GLOBAL const Writes* writes, GLOBAL const u32* conversions,
                    GLOBAL const SlicedTrigger* triggers, GLOBAL u32* all_planes, GLOBAL u32* all_scratch,
                    GLOBAL const u64* thresholds, GLOBAL u64* steps, GLOBAL u32* totals,
                    GLOBAL Firing* firings, GLOBAL u32* firing_count) {
    // These two flags hold the number of the last round in which they were true, and so need no clearing.
    LOCAL u32 any_left;
    LOCAL u32 any_fired;
    LOCAL u32 running_bitslices;
    LOCAL u32 must_pause;  // the log is full, or all trials have stopped

    const u32 shift = sizes.shift;
    const u32 bitslice_in_block = LOCAL_ID & ((1U << shift) - 1);
    Bitslice bitslice;
    bitslice.moves = moves;
    bitslice.lists = lists;
    bitslice.thresholds = thresholds;
    bitslice.shift = shift;
    bitslice.events = parameters.events;
    bitslice.worker = LOCAL_ID >> shift;
    bitslice.workers = LOCAL_SIZE >> shift;
    bitslice.pending =
        all_scratch + (GROUP_ID * bitslice_scratch_words(parameters, sizes) << shift) + bitslice_in_block;
    bitslice.won = bitslice.pending + (sizes.moves << shift);
    bitslice.fired = bitslice.won + (sizes.moves << shift);
    bitslice.held = bitslice.fired + (parameters.events << shift);
    bitslice.counts = bitslice.held + (sizes.conversions << shift);
    bitslice.firings = firings;
    bitslice.firing_count = firing_count;
    bitslice.log_limit = parameters.log_limit;
    FOR_EACH_STRIDED(&bitslice, event, parameters.events + parameters.rules)
    bitslice.counts[event << shift] = 0;
    GLOBAL u32* survivors = sizes.has_self_conflicts != 0 ? bitslice.won : bitslice.pending;
    u32 round = 0;

    for (u32 block = GROUP_ID; block < sizes.blocks; block += GROUP_COUNT) {
        const u32 number = (block << shift) + bitslice_in_block;
        const u64 bitslice_seed =
            bitslice_key(parameters.seed, parameters.first_trial / BITSLICE_TRIALS + number);
        bitslice.planes = all_planes + ((u64)block * sizes.planes << shift) + bitslice_in_block;
        bitslice.first_trial = number * BITSLICE_TRIALS - (u32)(parameters.first_trial % BITSLICE_TRIALS);
        bitslice.step = steps[block];
        if (LOCAL_ID == 0) {
            u32 count = 0;
            NO_UNROLLING for (u32 i = 0; i < 1U << shift; ++i) count +=
                bitslice.planes[sizes.running + i] != 0 ? 1 : 0;
            running_bitslices = count;
            any_left = any_fired = round;
            must_pause = count == 0 ||
                         (parameters.log_limit != 0 && ATOMIC_ADD(firing_count, 0U) >= parameters.log_limit);
        }
        GROUP_BARRIER();

        for (; bitslice.step < parameters.end_step && must_pause == 0; ++bitslice.step) {
            bitslice.key = step_key(bitslice_seed, bitslice.step);
            const u32 running = bitslice.planes[sizes.running];
            FOR_EACH_STRIDED(&bitslice, move, sizes.moves)
            survivors[move << shift] = match(&bitslice, move, running);
            GROUP_BARRIER();
            FOR_EACH_STRIDED(&bitslice, move, sizes.has_self_conflicts != 0 ? sizes.moves : 0) {
                bitslice.pending[move << shift] = without(&bitslice, survivors[move << shift], survivors,
                                                          moves[move].self_conflicts, moves[move].conflicts);
            }
            GROUP_BARRIER();

            do {
                ++round;
                FOR_EACH_STRIDED(&bitslice, move, sizes.moves) {
                    const u32 trials = bitslice.pending[move << shift];
                    bitslice.won[move << shift] =
                        trials != 0 ? fire_winners(&bitslice, move, trials, writes, &must_pause) : 0;
                }
                GROUP_BARRIER();
                FOR_EACH_STRIDED(&bitslice, move, sizes.moves) {
                    if (drop_losers(&bitslice, move)) ATOMIC_EXCHANGE(&any_left, round);
                }
                GROUP_BARRIER();
            } while (any_left == round);

            const bool converts =
                parameters.conversion_interval != 0 && bitslice.step % parameters.conversion_interval == 0;
            FOR_EACH_STRIDED(&bitslice, i, converts ? sizes.conversions : 0) {
                bitslice.held[i << shift] =
                    ATOMIC_AND(&bitslice.planes[conversions[2 * i]], ~running) & running;
            }
            GROUP_BARRIER();
            FOR_EACH_STRIDED(&bitslice, i, converts ? sizes.conversions : 0) {
                ATOMIC_OR(&bitslice.planes[conversions[2 * i + 1]], bitslice.held[i << shift]);
            }
            GROUP_BARRIER();

            FOR_EACH_STRIDED(&bitslice, event, parameters.events) {
                const u32 trials = trials_triggered(&bitslice, triggers, event, running);
                bitslice.fired[event << shift] = trials;
                if (trials != 0) ATOMIC_EXCHANGE(&any_fired, round);
            }
            GROUP_BARRIER();
            const u32 stopped = any_fired == round && bitslice.worker == 0
                                    ? fire_events(&bitslice, triggers, &must_pause)
                                    : 0;
            if (stopped != 0) {
                bitslice.planes[sizes.running] = running & ~stopped;
                bitslice.planes[sizes.stopped] |= stopped;
                if (stopped == running && ATOMIC_ADD(&running_bitslices, 0U - 1U) == 1)
                    ATOMIC_EXCHANGE(&must_pause, 1U);
            }
            GROUP_BARRIER();
        }
        GROUP_BARRIER();
        if (LOCAL_ID == 0) steps[block] = bitslice.step;
    }

    FOR_EACH_STRIDED(&bitslice, event, parameters.events + parameters.rules) {
        if (bitslice.counts[event << shift] != 0)
            add_to_total(totals, event, bitslice.counts[event << shift]);
    }
    check_loops(parameters.test_iterations, firing_count);
}

/// The index of a bitslice's word of a plane.
SHARED_FUNCTION u64 word_of(SlicedSizes sizes, u32 bitslice, u32 plane) {
    return (((u64)(bitslice >> sizes.shift) * sizes.planes + plane) << sizes.shift) +
           (bitslice & ((1U << sizes.shift) - 1));
}

/// Makes the planes from the slots of all trials, which lie `stride` apart. With 0 all get the same.
KERNEL void pack(KernelParameters parameters, SlicedSizes sizes, GLOBAL const u32* state_starts,
                 GLOBAL const i8* states, GLOBAL const i8* cells, u32 stride, GLOBAL u32* planes,
                 GLOBAL u32* firing_count) {
    for (u32 bitslice = GROUP_ID; bitslice < sizes.blocks << sizes.shift; bitslice += GROUP_COUNT) {
        const u32 first = bitslice * BITSLICE_TRIALS - (u32)(parameters.first_trial % BITSLICE_TRIALS);
        u32 used_bits = 0;
        for (u32 trial_bit = 0; trial_bit < BITSLICE_TRIALS; ++trial_bit)
            used_bits |= first + trial_bit < parameters.trials ? 1U << trial_bit : 0;
        FOR_EACH_LOCAL(slot, parameters.slots) {
            for (u32 plane = state_starts[slot]; plane < state_starts[slot + 1]; ++plane) {
                u32 word = stride == 0 && cells[slot] == states[plane] ? used_bits : 0;
                for (u32 rest = stride == 0 ? 0 : used_bits; rest != 0; rest &= rest - 1) {
                    if (cells[(u64)(first + LOWEST_BIT(rest)) * stride + slot] == states[plane])
                        word |= rest & (0U - rest);
                }
                planes[word_of(sizes, bitslice, plane)] = word;
            }
        }
    }
    check_loops(parameters.test_iterations, firing_count);
}

/// Writes out the slots of `count` trials from `first` on.
KERNEL void unpack(KernelParameters parameters, SlicedSizes sizes, GLOBAL const u32* state_starts,
                   GLOBAL const i8* states, GLOBAL const u32* planes, u32 first, u32 count, GLOBAL i8* cells,
                   GLOBAL u32* firing_count) {
    for (u32 index = GROUP_ID; index < count; index += GROUP_COUNT) {
        const u32 position = (u32)(parameters.first_trial % BITSLICE_TRIALS) + first + index;
        FOR_EACH_LOCAL(slot, parameters.slots) {
            for (u32 plane = state_starts[slot]; plane < state_starts[slot + 1]; ++plane) {
                if ((planes[word_of(sizes, position / BITSLICE_TRIALS, plane)] >> position % BITSLICE_TRIALS &
                     1U) != 0)
                    cells[(u64)index * parameters.slots + slot] = states[plane];
            }
        }
    }
    check_loops(parameters.test_iterations, firing_count);
}
