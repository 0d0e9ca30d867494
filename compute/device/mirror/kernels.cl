// The kernel with which HostMirror finds the blocks that have changed.
#include "compute/device/dialect.h"
#include "compute/device/mirror/blocks.h"

/// Brings `earlier` up to date with `present`, and flags each block in which they differed.
KERNEL void find_changes(u32 blocks, GLOBAL const u32* present, GLOBAL u32* earlier, GLOBAL u32* flags) {
    for (u32 block = GROUP_ID; block < blocks; block += GROUP_COUNT) {
        bool has_changed = false;
        FOR_EACH_LOCAL(word, MIRROR_BLOCK_WORDS) {
            const u64 at = (u64)block * MIRROR_BLOCK_WORDS + word;
            const u32 value = present[at];
            if (value == earlier[at]) continue;
            earlier[at] = value;
            has_changed = true;
        }
        if (has_changed) ATOMIC_EXCHANGE(&flags[block], 1U);
    }
}
