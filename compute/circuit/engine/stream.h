// The random numbers of circuits, stream version 1. Each is a pure function of the seed, the trial, the step
// and what it decides, so no engine, device, thread count or split of the trials changes a trajectory.
// Saved pictures replay from their seed: a change here needs a new version beside this one.
//
// Trials come in bitslices of 32, one for each bit of a word. A Bernoulli draw compares a uniform number with
// its threshold bit by bit, from the top, and one hashed word holds that bit for the whole bitslice. A
// probability of 1/2 therefore costs one hash for 32 trials when they run bit-sliced, and any draw costs two
// hashes on average when a trial runs alone.
#ifndef TRIPTYCH_CIRCUIT_STREAM_H
#define TRIPTYCH_CIRCUIT_STREAM_H

#include "compute/device/dialect.h"

BEGIN_SHARED_CODE(circuit)

#define STREAM_VERSION 1
#define BITSLICE_TRIALS 32U
/// A threshold is a probability times 2^63.
#define THRESHOLD_ALWAYS ((u64)1 << 63)

/// A purpose tells apart the random words of one subject in one step. From the top it holds the rule or trial
/// that it is for, 2 bits for its kind, and 6 bits for the binary digit of a Bernoulli draw.
#define RULE_PURPOSE(rule) ((rule) << 8)
#define EVENT_PURPOSE (1U << 6)
#define ORDER_PURPOSE(trial_bit) ((trial_bit) << 8 | 2U << 6)

/// The key of the random words of one bitslice in one step.
typedef struct {
    u32 first, second;
} StepKey;

/// The finaliser of SplitMix64.
SHARED_FUNCTION u64 mix_64(u64 x) {
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9UL;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBUL;
    return x ^ (x >> 31);
}

SHARED_FUNCTION u64 bitslice_key(u64 seed, u64 bitslice) {
    return mix_64(mix_64(seed + 0x9E3779B97F4A7C15UL) + bitslice * 0x9E3779B97F4A7C15UL);
}

SHARED_FUNCTION StepKey step_key(u64 bitslice_seed, u64 step) {
    const u64 bits = mix_64(bitslice_seed ^ mix_64((step + 1) * 0x9E3779B97F4A7C15UL));
    const StepKey key = {(u32)bits, (u32)(bits >> 32)};
    return key;
}

/// 32 random bits for a `subject`, which is a cell, a rule or an event. For one key and purpose this is a
/// bijection of `subject`. The last rounds are Chris Wellons' triple32.
SHARED_FUNCTION u32 random_word(StepKey key, u32 subject, u32 purpose) {
    u32 x = (subject ^ key.first) * 0x2C1B3C6DU;
    x = (x ^ (x >> 15)) + key.second + purpose * 0x9E3779B9U;
    x = (x ^ (x >> 17)) * 0xED5AD4BBU;
    x = (x ^ (x >> 11)) * 0xAC4C1B51U;
    x = (x ^ (x >> 15)) * 0x31848BABU;
    return x ^ (x >> 14);
}

/// True with probability threshold / 2^63. `trial_bit` is the trial's bit in its bitslice.
SHARED_FUNCTION bool bernoulli(StepKey key, u32 trial_bit, u32 subject, u32 purpose, u64 threshold) {
    if (threshold >= THRESHOLD_ALWAYS) return true;
    for (u64 rest = threshold << 1; rest != 0; rest <<= 1, ++purpose) {
        const u32 wanted = (u32)(rest >> 63);
        if ((random_word(key, subject, purpose) >> trial_bit & 1U) != wanted) return wanted != 0;
    }
    return false;
}

/// The random update order of a trial's step: rules are applied by rising value of this. No two rules tie.
SHARED_FUNCTION u32 order_key(StepKey key, u32 trial_bit, u32 rule) {
    return random_word(key, rule, ORDER_PURPOSE(trial_bit));
}

/// The subject of a cell's Bernoulli draws. It follows the file's coordinates, so padding a space changes
/// nothing.
SHARED_FUNCTION u32 cell_subject(i32 x, i32 y) {
    return ((u32)x & 0xFFFFU) | (u32)y << 16;
}

END_SHARED_CODE

#endif
