// What the programs of both kernel engines have in common.
#ifndef TRIPTYCH_CIRCUIT_KERNEL_PARTS_H
#define TRIPTYCH_CIRCUIT_KERNEL_PARTS_H

#include "compute/circuit/engine/gpu/kernel_parameters.h"

/// Adds to a 64-bit total, with the 32-bit atomics of OpenCL 1.2.
SHARED_FUNCTION void add_to_total(GLOBAL u32* totals, u32 event, u32 count) {
    if (ATOMIC_ADD(&totals[2 * event], count) > 0xFFFFFFFFU - count) ATOMIC_ADD(&totals[2 * event + 1], 1U);
}

/// Detects a driver that cuts loops short; every long kernel calls it last. Such a driver ends this loop
/// after one iteration, and then the word after `firing_count` is set.
SHARED_FUNCTION void check_loops(u32 test_iterations, GLOBAL u32* firing_count) {
    u32 hash = 1;
    for (u32 i = 0; i < test_iterations; ++i) hash = hash * hash + 1;
    if (hash != 26) ATOMIC_EXCHANGE(&firing_count[1], 1U);
}

KERNEL void set_steps(u32 count, u64 step, GLOBAL u64* steps) {
    FOR_EACH_GLOBAL(index, count) steps[index] = step;
}

/// Writes out the whole space of the trial whose slots start at `offset`, and counts its cells of one state.
KERNEL void paint(u32 cells, u64 offset, i32 counted_state, GLOBAL const u32* slot_of,
                  GLOBAL const i8* all_cells, GLOBAL i8* target, GLOBAL u32* count) {
    u32 found = 0;
    FOR_EACH_GLOBAL(cell, cells) {
        const i8 state = all_cells[offset + slot_of[cell]];
        target[cell] = state;
        found += state == counted_state;
    }
    if (found != 0) ATOMIC_ADD(count, found);
}

#endif
