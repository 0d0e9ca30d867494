// The records of a CompiledCircuit that kernels read too, and the matching that host and kernels share.
#ifndef TRIPTYCH_CIRCUIT_TABLES_H
#define TRIPTYCH_CIRCUIT_TABLES_H

#include "compute/circuit/engine/stream.h"

BEGIN_SHARED_CODE(circuit)

/// Rules come in banks, so that the matches of a bank are the bits of one word.
#define BANK_SIZE 32U
/// A bank's table says, for each of the 9 neighbours and each of its 256 states, which rules accept it.
#define BANK_TABLE_WORDS 2304U
/// The slot that stands for every cell outside the space. It reads vacant and is never written.
#define OUTSIDE 0U

/// A cell at which some rule of a bank can ever match.
typedef struct ALIGNED_16 {
    u32 subject;  ///< the subject of its random numbers, from `cell_subject`
    u32 bank;
    u32 self_conflicts;  ///< 0, or where its list starts in the table of self-conflicts
    u32 slots[9];        ///< the cross first, then the corners
} Site;

/// Another site at which the `rules` can match in the same step, and write a cell that they write here too.
/// A list of self-conflicts ends with an entry whose `rules` is 0.
typedef struct {
    u32 site;
    u32 rules;
} SelfConflict;

/// What a rule writes: `states[i]` to the site's `slots[neighbours[i]]`.
typedef struct {
    u8 count;
    u8 neighbours[9];
    i8 states[9];
    u8 is_recorded;
    u8 padding[12];
} Writes;

/// An event, with slots in place of its cells.
typedef struct {
    u64 threshold;
    u64 first_step, last_step;  ///< inclusive
    u32 watched_slot, written_slot;
    i32 watched_state, written_state;
    u32 stops, padding;
} Trigger;

/// The states of the slot that says whether a trial has met an event that stops it.
#define RUNNING 0
#define STOPPED 1

/// An event, or a recorded rule, that fired.
typedef struct {
    u64 step;
    u32 trial;  ///< counted from the engine's first trial
    u32 event;  ///< rules are numbered after the events
} Firing;

/// The rules of the site's bank that match.
SHARED_FUNCTION u32 matches_at(GLOBAL const Site* site, GLOBAL const i8* cells, GLOBAL const u32* accepts,
                               bool tests_corners) {
    GLOBAL const u32* table = accepts + (u64)site->bank * (u64)BANK_TABLE_WORDS;
    u32 rules = table[(u8)cells[site->slots[0]]];
    for (u32 i = 1; i < 5; ++i) rules &= table[i * 256 + (u8)cells[site->slots[i]]];
    if (tests_corners) {
        for (u32 i = 5; i < 9; ++i) rules &= table[i * 256 + (u8)cells[site->slots[i]]];
    }
    return rules;
}

/// Those of the `rules` at `site` that conflict with a surviving match of the same rule at another site.
SHARED_FUNCTION u32 self_conflicting_rules(GLOBAL const Site* sites, u32 site, u32 rules,
                                           GLOBAL const SelfConflict* self_conflicts,
                                           GLOBAL const u32* matches, GLOBAL const u64* thresholds,
                                           StepKey key, u32 trial_bit) {
    u32 clashing = 0;
    for (GLOBAL const SelfConflict* conflict = self_conflicts + sites[site].self_conflicts;
         conflict->rules != 0; ++conflict) {
        for (u32 both = rules & conflict->rules & matches[conflict->site]; both != 0; both &= both - 1) {
            const u32 bit = LOWEST_BIT(both);
            const u32 rule = sites[site].bank * BANK_SIZE + bit;
            if (bernoulli(key, trial_bit, sites[conflict->site].subject, RULE_PURPOSE(rule),
                          thresholds[rule])) {
                clashing |= 1U << bit;
            }
        }
    }
    return clashing;
}

SHARED_FUNCTION bool trigger_fires(GLOBAL const Trigger* triggers, u32 event, GLOBAL const i8* cells,
                                   StepKey key, u32 trial_bit, u64 step) {
    GLOBAL const Trigger* trigger = triggers + event;
    return cells[trigger->watched_slot] == trigger->watched_state && step >= trigger->first_step &&
           step <= trigger->last_step && bernoulli(key, trial_bit, event, EVENT_PURPOSE, trigger->threshold);
}

END_SHARED_CODE

#endif
