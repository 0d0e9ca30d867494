// One work-item's tracing of one pixel, in whichever `Real` the kernel file chose.
#ifndef TRIPTYCH_FRACTAL_TRACE_H
#define TRIPTYCH_FRACTAL_TRACE_H

#include "compute/fractal/engine/perturbation.h"

/// A pixel's progress, which is kept between launches.
typedef struct {
    Complex d, slope;  ///< in `scale`
    Complex seen;      ///< z at an earlier rebase, in `seen_scale`
    u64 base;          ///< the count at index 0; NO_COUNT once the result is stored
    u64 next_look;     ///< the count from which the next z is remembered
    i32 scale, seen_scale;
    u32 index, padding;
} Trail;

/// From this size on d is kept in scale 0: its square fits a pair of floats, and few skips hold any more.
#define PLAIN_SIZE (-44)

SHARED_FUNCTION Complex multiply_add(Complex a, Complex x, Complex b) {
    return complex_plus(complex_times(a, x), b);
}

/// Steps in scale 0 while nothing else needs doing. Returns the turns that are left.
SHARED_FUNCTION u32 step_plainly(Trail* trail, PixelGrid grid, GLOBAL const Point* orbit, Complex e,
                                 u32 turns) {
    const Rough factor = power_of_two(grid.exponent);
    const Complex plain_e = complex_scaled(e, factor);
    const Complex right = complex_scaled(grid.right, factor);
    const Rough bound = grid.result == RESULT_COUNTS ? NEAR_ESCAPE : SMOOTH_RADIUS_SQUARED;
    for (; turns > 1 && trail->index < grid.length; --turns) {
        const Complex reference = orbit[trail->index].z;
        const Complex z = complex_plus(reference, trail->d);
        const Rough norm = norm_of(z);
        if (orbit[trail->index].exponent != 0 || !(norm <= bound) ||
            norm < REBASE_RATIO * norm_of(reference) || norm_of(trail->d) < power_of_two(2 * PLAIN_SIZE))
            break;
        if (grid.result != RESULT_COUNTS)
            trail->slope = multiply_add(complex_scaled(z, 2), trail->slope, right);
        trail->d = multiply_add(complex_plus(reference, z), trail->d, plain_e);
        trail->index += 1;
    }
    return turns;
}

/// d <- a d + b e, and slope <- slope_a slope + b right. Both a are in scale `a_exponent`.
SHARED_FUNCTION void step_widely(Trail* trail, PixelGrid grid, Complex e, Complex a, Complex slope_a,
                                 i32 a_exponent, Complex b, i32 b_exponent) {
    const i32 size =
        larger(a_exponent + trail->scale + size_of(trail->d), b_exponent + grid.exponent + size_of(e));
    const i32 scale = size > PLAIN_SIZE ? 0 : size;
    const Rough of_d = power_of_two(a_exponent + trail->scale - scale);
    const Complex b_scaled = complex_scaled(b, power_of_two(b_exponent + grid.exponent - scale));
    trail->d = multiply_add(a, complex_scaled(trail->d, of_d), complex_times(b_scaled, e));
    if (grid.result != RESULT_COUNTS)
        trail->slope =
            multiply_add(slope_a, complex_scaled(trail->slope, of_d), complex_times(b_scaled, grid.right));
    trail->scale = scale;
}

/// z is in scale `top`. Returns whether it has been there before.
SHARED_FUNCTION bool rebase(Trail* trail, Complex z, i32 top) {
    const Complex gap = complex_plus(z, complex_scaled(trail->seen, -power_of_two(trail->seen_scale - top)));
    const bool repeats = trail->base != 0 && norm_of(gap) <= CYCLE_RATIO * norm_of(z);
    trail->base += trail->index;
    trail->index = 0;
    if (trail->base >= trail->next_look) {
        trail->seen = z;
        trail->seen_scale = top;
        trail->next_look = trail->base + trail->base / 2;
    }
    const i32 scale = top + size_of(z) > PLAIN_SIZE ? 0 : top;
    trail->slope = complex_scaled(trail->slope, power_of_two(trail->scale - scale));
    trail->d = complex_scaled(z, power_of_two(top - scale));
    trail->scale = scale;
    return repeats;
}

/// Whether |z|^2 - |Z|^2, which is (Z + z) . d in `scale`, takes |z|^2 beyond 4.
SHARED_FUNCTION bool passes_margin(Point point, Complex sum, Complex d, i32 scale) {
    const Real gain = plus(times(sum.re, d.re), times(sum.im, d.im));
    if (rough(gain) == 0 || scale + size_of_rough(rough(gain)) < point.margin_exponent - 8)
        return rough(point.margin) < 0;
    if (scale + size_of_rough(rough(gain)) > point.margin_exponent + 8) return rough(gain) > 0;
    return rough(minus(scaled(gain, power_of_two(scale - point.margin_exponent)), point.margin)) > 0;
}

/// Returns whether the result is stored.
SHARED_FUNCTION bool follow(Trail* trail, PixelGrid grid, GLOBAL const Point* orbit, GLOBAL const Bla* skips,
                            Complex e, u32 turns, GLOBAL u64* results, u32 pixel) {
    const Complex one = {real_of(1), real_of(0)};
    for (; turns != 0; --turns) {
        if (trail->scale == 0) turns = step_plainly(trail, grid, orbit, e, turns);
        const Point point = orbit[trail->index];
        const i32 size = trail->scale + size_of(trail->d);
        const i32 top = larger(size, point.exponent + size_of(point.z));
        const Complex reference = complex_scaled(point.z, power_of_two(point.exponent - top));
        const Complex z = complex_plus(reference, complex_scaled(trail->d, power_of_two(trail->scale - top)));
        const Complex sum = complex_plus(reference, z);

        if (top >= 0) {
            const Complex plain_z = complex_scaled(z, power_of_two(top));
            if (norm_of(plain_z) > SMOOTH_RADIUS_SQUARED ||
                (grid.result == RESULT_COUNTS && passes_margin(point, sum, trail->d, top + trail->scale))) {
                store_escape(grid.result, results, pixel, trail->base + trail->index, grid.limit, plain_z,
                             complex_scaled(trail->slope, power_of_two(trail->scale)));
                return true;
            }
        }
        if (trail->index == grid.length || norm_of(z) < REBASE_RATIO * norm_of(reference) ||
            (point.exponent != 0 && norm_of(reference) < REBASE_RATIO)) {
            const bool repeats = rebase(trail, z, top);
            if (!repeats && trail->base < grid.limit) continue;
            store_inside(grid.result, results, pixel, repeats ? NO_COUNT : grid.limit);
            return true;
        }

        u32 place = 0;
        const u32 steps =
            find_skip(skips, trail->index, grid.length, size, grid.exponent + size_of(e), &place);
        if (steps != 0) {
            const Bla skip = skips[place];
            step_widely(trail, grid, e, skip.a, skip.a, skip.a_exponent, skip.b, skip.b_exponent);
            trail->index += steps;
        } else {
            step_widely(trail, grid, e, sum, complex_scaled(z, 2), top, one, 0);
            trail->index += 1;
        }
    }
    return false;
}

/// Gives every pixel of the tiles from `first_tile` on at most `turns` more steps and skips, and sets
/// `unfinished` if any needs more. The launch has a work-item for each pixel.
SHARED_FUNCTION void trace_pixel(PixelGrid grid, u32 first_tile, u32 pixels, u32 is_fresh, u32 turns,
                                 GLOBAL const Point* orbit, GLOBAL const Bla* skips, GLOBAL const Tile* tiles,
                                 GLOBAL Trail* trails, GLOBAL u64* results, GLOBAL u32* unfinished) {
    FOR_EACH_GLOBAL(item, pixels) {
        // Work-items that run in step take a compact patch, 8 pixels wide.
        const u32 x = item % 8 + item % TILE_PIXELS / 256 * 8;
        const u32 y = item / 8 % TILE_SIDE;
        const Tile tile = tiles[first_tile + item / TILE_PIXELS];
        const u32 pixel = (first_tile + item / TILE_PIXELS) * TILE_PIXELS + y * TILE_SIDE + x;
        const Complex e = offset_of(grid, tile.column + x, tile.row + y);
        const Complex zero = {real_of(0), real_of(0)};
        Trail trail = {zero, zero, zero, 0, 0, grid.exponent, 0, 0, 0};
        if (is_fresh == 0) trail = trails[item];
        if (trail.base == NO_COUNT) continue;

        if (is_fresh != 0 &&
            (tile.column + x >= grid.width || tile.row + y >= grid.height ||
             (grid.is_direct != 0 && in_main_bulbs(complex_scaled(e, power_of_two(grid.exponent)))))) {
            store_inside(grid.result, results, pixel, NO_COUNT);
            trails[item].base = NO_COUNT;
        } else if (follow(&trail, grid, orbit, skips, e, turns, results, pixel)) {
            trails[item].base = NO_COUNT;
        } else {
            trails[item] = trail;
            ATOMIC_EXCHANGE(unfinished, 1U);
        }
    }
}

#endif
