#define REAL_IS_PAIR
#include "compute/fractal/trace.h"

KERNEL void trace_pairs(Sheet sheet, u32 first_tile, u32 pixels, u32 is_fresh, u32 turns,
                        GLOBAL const Point* orbit, GLOBAL const Skip* skips, GLOBAL const Tile* tiles,
                        GLOBAL Trail* trails, GLOBAL u64* results, GLOBAL u32* unfinished) {
    trace_pixel(sheet, first_tile, pixels, is_fresh, turns, orbit, skips, tiles, trails, results, unfinished);
}
