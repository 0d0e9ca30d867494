// The kernel engine for few trials. One work-group runs one trial for many steps, then takes the next. It
// keeps the list of sites that match, and after a step looks again only around what was written.
#include "compute/circuit/engine/gpu/kernel_parts.h"

#define UNCLAIMED 0xFFFFFFFFU

/// A work-item's view of the circuit, of the trial that its group runs, and of the group's scratch memory.
typedef struct {
    GLOBAL const Site* sites;
    GLOBAL const SelfConflict* self_conflicts;
    GLOBAL const u32* accepts;
    GLOBAL const Writes* writes;
    GLOBAL const u64* thresholds;
    GLOBAL const u32* watcher_starts;
    GLOBAL const u32* watchers;
    bool tests_corners;

    GLOBAL i8* cells;
    GLOBAL u32* matches;
    StepKey key;
    u32 trial_bit;

    GLOBAL u32* active;   // sites that match, and some that just stopped
    GLOBAL u32* pending;  // for each active site, the rules that have neither fired nor been dropped
    GLOBAL u32* written;  // the slots that rules wrote in this step
    GLOBAL u32* claims;   // for each slot, the lowest order key that would write it
    GLOBAL u8* taken;     // for each slot, whether a rule wrote it in this step
    GLOBAL u32* fired;    // for each event, whether it fires; then for each rule, how often it has

    GLOBAL Firing* firings;
    GLOBAL u32* firing_count;
    u32 log_limit, events, index;
    u64 step;
} Trial;

/// Runs the statement that follows for each write of the `rules`: the `nth` of `rule`, whose mask is
/// `bit`, goes to `slot`.
#define FOR_EACH_WRITE(trial, site, rules)                                                                  \
    for (u32 rest = (rules); rest != 0; rest &= rest - 1)                                                   \
        for (u32 bit = rest & (0U - rest), rule = (trial)->sites[site].bank * BANK_SIZE + LOWEST_BIT(rest), \
                 nth = 0, slot;                                                                             \
             nth < (trial)->writes[rule].count && bit != 0; ++nth)                                          \
            if ((slot = (trial)->sites[site].slots[(trial)->writes[rule].neighbours[nth]]) != OUTSIDE)

SHARED_FUNCTION u32 survivors_at(const Trial* trial, u32 site, u32 rules) {
    u32 passed = 0;
    for (u32 rest = rules; rest != 0; rest &= rest - 1) {
        const u32 rule = trial->sites[site].bank * BANK_SIZE + LOWEST_BIT(rest);
        if (bernoulli(trial->key, trial->trial_bit, trial->sites[site].subject, RULE_PURPOSE(rule),
                      trial->thresholds[rule])) {
            passed |= 1U << LOWEST_BIT(rest);
        }
    }
    if (passed == 0 || trial->sites[site].self_conflicts == 0) return passed;
    return passed & ~self_conflicting_rules(trial->sites, site, passed, trial->self_conflicts, trial->matches,
                                            trial->thresholds, trial->key, trial->trial_bit);
}

SHARED_FUNCTION void place_claim(const Trial* trial, u32 site, u32 rules) {
    FOR_EACH_WRITE(trial, site, rules)
    ATOMIC_MIN(&trial->claims[slot], order_key(trial->key, trial->trial_bit, rule));
}

SHARED_FUNCTION void log_firing(const Trial* trial, u32 event, LOCAL_POINTER u32* must_pause) {
    if (trial->log_limit == 0) return;
    const u32 at = ATOMIC_ADD(trial->firing_count, 1U);
    const Firing firing = {trial->step, trial->index, event};
    trial->firings[at] = firing;
    if (at + 1 >= trial->log_limit) ATOMIC_EXCHANGE(must_pause, 1U);
}

/// Fires the matches of an active site that are the earliest on all their cells.
SHARED_FUNCTION void fire_winners(const Trial* trial, u32 entry, LOCAL_POINTER u32* written_count,
                                  LOCAL_POINTER u32* must_pause) {
    const u32 site = trial->active[entry];
    u32 winners = trial->pending[entry];
    if (winners == 0) return;
    FOR_EACH_WRITE(trial, site, trial->pending[entry]) {
        if (trial->claims[slot] != order_key(trial->key, trial->trial_bit, rule)) winners &= ~bit;
    }
    FOR_EACH_WRITE(trial, site, winners) {
        trial->cells[slot] = trial->writes[rule].states[nth];
        trial->taken[slot] = 1;
        trial->written[ATOMIC_ADD(written_count, 1U)] = slot;
    }
    for (u32 rest = winners; rest != 0; rest &= rest - 1) {
        const u32 rule = trial->sites[site].bank * BANK_SIZE + LOWEST_BIT(rest);
        ATOMIC_ADD(&trial->fired[trial->events + rule], 1U);
        if (trial->writes[rule].is_recorded != 0) log_firing(trial, trial->events + rule, must_pause);
    }
    trial->pending[entry] &= ~winners;
}

/// Drops the matches of an active site that overlap one that fired. Returns whether any is left.
SHARED_FUNCTION bool drop_losers(const Trial* trial, u32 entry) {
    u32 left = trial->pending[entry];
    if (left == 0) return false;
    FOR_EACH_WRITE(trial, trial->active[entry], trial->pending[entry]) {
        if (trial->taken[slot] != 0) left &= ~bit;
        ATOMIC_EXCHANGE(&trial->claims[slot], UNCLAIMED);
    }
    trial->pending[entry] = left;
    return left != 0;
}

/// Matches a site anew, and lists it if it starts to match.
SHARED_FUNCTION void refresh(const Trial* trial, u32 site, LOCAL_POINTER u32* count) {
    const u32 rules = matches_at(&trial->sites[site], trial->cells, trial->accepts, trial->tests_corners);
    if (ATOMIC_EXCHANGE(&trial->matches[site], rules) == 0 && rules != 0)
        trial->active[ATOMIC_ADD(count, 1U)] = site;
}

SHARED_FUNCTION void refresh_around(const Trial* trial, u32 slot, LOCAL_POINTER u32* count) {
    const u32 end = trial->watcher_starts[slot + 1];
    for (u32 at = trial->watcher_starts[slot]; at < end; ++at) refresh(trial, trial->watchers[at], count);
}

/// Takes each trial from its own `steps` entry to `parameters.end_step`, or until the log is full.
KERNEL void advance(KernelParameters parameters, GLOBAL const Site* sites,
                    GLOBAL const SelfConflict* self_conflicts, GLOBAL const u32* accepts,
                    GLOBAL const Writes* writes, GLOBAL const u32* watcher_starts, GLOBAL const u32* watchers,
                    GLOBAL const u32* convertible, GLOBAL const i8* converted, GLOBAL const Trigger* triggers,
                    GLOBAL i8* all_cells, GLOBAL u32* all_matches, GLOBAL u32* all_scratch,
                    GLOBAL const u64* thresholds, GLOBAL u64* steps, GLOBAL u32* totals,
                    GLOBAL Firing* firings, GLOBAL u32* firing_count) {
    LOCAL u32 active_count;
    LOCAL u32 any_left;
    LOCAL u32 any_fired;
    LOCAL u32 written_count;
    LOCAL u32 must_pause;  // the log is full, or the trial has stopped

    GLOBAL u32* scratch = all_scratch + GROUP_ID * scratch_words(parameters);
    GLOBAL u32* spare = scratch;
    Trial trial;
    trial.sites = sites;
    trial.self_conflicts = self_conflicts;
    trial.accepts = accepts;
    trial.writes = writes;

    trial.watcher_starts = watcher_starts;
    trial.watchers = watchers;
    trial.tests_corners = parameters.tests_corners != 0;
    trial.active = spare + list_words(parameters);
    trial.pending = trial.active + list_words(parameters);
    trial.claims = trial.pending + list_words(parameters);
    trial.fired = trial.claims + parameters.slots;
    trial.taken = (GLOBAL u8*)(trial.fired + parameters.events + parameters.rules);
    trial.firings = firings;
    trial.firing_count = firing_count;
    trial.log_limit = parameters.log_limit;
    trial.events = parameters.events;
    GLOBAL u32* fired = trial.fired;
    FOR_EACH_LOCAL(rule, parameters.rules) fired[parameters.events + rule] = 0;
    FOR_EACH_LOCAL(slot, parameters.slots) {
        trial.claims[slot] = UNCLAIMED;
        trial.taken[slot] = 0;
    }

    for (u32 index = GROUP_ID; index < parameters.trials; index += GROUP_COUNT) {
        trial.cells = all_cells + (u64)index * parameters.slots;
        trial.matches = all_matches + (u64)index * parameters.sites;
        trial.thresholds = thresholds + (u64)index * parameters.threshold_stride;
        trial.index = index;
        trial.trial_bit = (u32)((parameters.first_trial + index) % BITSLICE_TRIALS);
        const u64 bitslice_seed =
            bitslice_key(parameters.seed, (parameters.first_trial + index) / BITSLICE_TRIALS);
        u64 step = steps[index];
        if (LOCAL_ID == 0) {
            active_count = 0;
            must_pause = trial.cells[parameters.stop_slot] != RUNNING ||
                         (parameters.log_limit != 0 && ATOMIC_ADD(firing_count, 0U) >= parameters.log_limit);
        }
        GROUP_BARRIER();
        FOR_EACH_LOCAL(site, parameters.sites) {
            if (trial.matches[site] != 0) trial.active[ATOMIC_ADD(&active_count, 1U)] = site;
        }
        GROUP_BARRIER();

        for (; step < parameters.end_step && must_pause == 0; ++step) {
            trial.step = step;
            trial.key = step_key(bitslice_seed, step);
            const u32 listed = active_count;
            GLOBAL u32* previous = trial.active;
            trial.active = spare;
            spare = previous;
            trial.written = previous;  // once that list has been read
            GROUP_BARRIER();
            if (LOCAL_ID == 0) {
                active_count = 0;
                written_count = 0;
                any_fired = 0;
            }
            GROUP_BARRIER();
            FOR_EACH_LOCAL(i, listed) {
                const u32 site = previous[i];
                const u32 rules = trial.matches[site];
                if (rules == 0) continue;
                const u32 entry = ATOMIC_ADD(&active_count, 1U);
                trial.active[entry] = site;
                trial.pending[entry] = survivors_at(&trial, site, rules);
            }
            GROUP_BARRIER();

            const u32 entries = active_count;
            do {
                FOR_EACH_LOCAL(entry, entries) place_claim(&trial, trial.active[entry], trial.pending[entry]);
                GROUP_BARRIER();
                if (LOCAL_ID == 0) any_left = 0;
                FOR_EACH_LOCAL(entry, entries) fire_winners(&trial, entry, &written_count, &must_pause);
                GROUP_BARRIER();
                FOR_EACH_LOCAL(entry, entries) {
                    if (drop_losers(&trial, entry)) ATOMIC_EXCHANGE(&any_left, 1U);
                }
                GROUP_BARRIER();
            } while (any_left != 0);

            const bool converts =
                parameters.conversion_interval != 0 && step % parameters.conversion_interval == 0;
            const u32 conversions = converts ? parameters.convertible : 0;
            FOR_EACH_LOCAL(i, conversions)
            trial.cells[convertible[i]] = converted[(u8)trial.cells[convertible[i]]];
            GROUP_BARRIER();
            FOR_EACH_LOCAL(event, parameters.events) {
                fired[event] = trigger_fires(triggers, event, trial.cells, trial.key, trial.trial_bit, step);
                if (fired[event] != 0) ATOMIC_EXCHANGE(&any_fired, 1U);
            }
            GROUP_BARRIER();
            const u32 events = any_fired != 0 ? parameters.events : 0;
            for (u32 event = 0; LOCAL_ID == 0 && event < events; ++event) {  // in file order
                if (fired[event] == 0) continue;
                trial.cells[triggers[event].written_slot] = (i8)triggers[event].written_state;
                add_to_total(totals, event, 1);
                log_firing(&trial, event, &must_pause);
                if (triggers[event].stops == 0) continue;
                trial.cells[parameters.stop_slot] = STOPPED;
                must_pause = 1;
            }
            GROUP_BARRIER();

            // Only now, after every write: a site must not leave the list and join it again within a step.
            FOR_EACH_LOCAL(i, written_count) {
                const u32 slot = trial.written[i];
                trial.claims[slot] = UNCLAIMED;
                trial.taken[slot] = 0;
                refresh_around(&trial, slot, &active_count);
            }
            FOR_EACH_LOCAL(i, conversions) refresh_around(&trial, convertible[i], &active_count);
            FOR_EACH_LOCAL(event, events) {
                if (fired[event] != 0) refresh_around(&trial, triggers[event].written_slot, &active_count);
            }
            GROUP_BARRIER();
        }
        GROUP_BARRIER();
        if (LOCAL_ID == 0) steps[index] = step;
    }

    FOR_EACH_LOCAL(rule, parameters.rules) {
        if (fired[parameters.events + rule] != 0)
            add_to_total(totals, parameters.events + rule, fired[parameters.events + rule]);
    }
    check_loops(parameters.test_iterations, firing_count);
}

/// Gives every trial the `initial` slots.
KERNEL void start(KernelParameters parameters, GLOBAL const i8* initial, GLOBAL i8* all_cells,
                  GLOBAL u32* firing_count) {
    for (u32 index = GROUP_ID; index < parameters.trials; index += GROUP_COUNT) {
        FOR_EACH_LOCAL(slot, parameters.slots)
        all_cells[(u64)index * parameters.slots + slot] = initial[slot];
    }
    check_loops(parameters.test_iterations, firing_count);
}

KERNEL void match_all(KernelParameters parameters, GLOBAL const Site* sites, GLOBAL const u32* accepts,
                      GLOBAL const i8* all_cells, GLOBAL u32* all_matches, GLOBAL u32* firing_count) {
    for (u32 index = GROUP_ID; index < parameters.trials; index += GROUP_COUNT) {
        FOR_EACH_LOCAL(site, parameters.sites) {
            all_matches[(u64)index * parameters.sites + site] =
                matches_at(&sites[site], all_cells + (u64)index * parameters.slots, accepts,
                           parameters.tests_corners != 0);
        }
    }
    check_loops(parameters.test_iterations, firing_count);
}
