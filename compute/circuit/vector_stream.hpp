#pragma once

#include <cstddef>

#include "compute/circuit/stream.h"

namespace triptych::circuit {

/// Arrays given to the functions below must have room for this many words past `count`.
constexpr std::size_t vector_padding = 16;

/// words[i] = random_word(key, subjects[i], RULE_PURPOSE(rules[i]) + digit)
void draw_gate_words(StepKey key, u32 digit, const u32* subjects, const u32* rules, std::size_t count,
                     u32* words);
/// turns[i] = turn_of(key, member, rules[i])
void draw_turns(StepKey key, u32 member, const u32* rules, std::size_t count, u32* turns);

}  // namespace triptych::circuit
