// The body of the perturbation kernels. A work-item iterates one pixel, in whichever `Real` the kernel file
// chose.
#ifndef TRIPTYCH_FRACTAL_PERTURBATION_KERNELS_H
#define TRIPTYCH_FRACTAL_PERTURBATION_KERNELS_H

#include "compute/fractal/engine/perturbation.h"

/// A pixel's progress, which is kept between launches.
typedef struct {
    Complex delta_z, derivative;  ///< in `scale`
    Complex saved;                ///< for cycle detection: z at an earlier rebase, in `saved_scale`
    u64 base;                     ///< the count at index 0; NO_COUNT once the result is stored
    u64 next_save;                ///< the count from which the next z is saved
    i32 scale, saved_scale;
    u32 index, padding;
} PixelState;

/// From this exponent on delta_z is kept in scale 0: its square fits a pair of floats, and few BLAs are
/// valid.
#define UNSCALED_EXPONENT (-44)

SHARED_FUNCTION Complex multiply_add(Complex a, Complex x, Complex b) {
    return complex_plus(complex_times(a, x), b);
}

/// Steps in scale 0 while nothing else needs doing. Returns what is left of the budget of steps.
SHARED_FUNCTION u32 step_unscaled(PixelState* state, PixelGrid grid, GLOBAL const OrbitPoint* orbit,
                                  Complex delta_c, u32 budget) {
    const Native factor = power_of_two(grid.exponent);
    const Complex unscaled_delta_c = complex_scaled(delta_c, factor);
    const Complex right = complex_scaled(grid.right, factor);
    const Native bound = grid.result == RESULT_COUNTS ? NEAR_ESCAPE : SMOOTH_RADIUS_SQUARED;
    for (; budget > 1 && state->index < grid.length; --budget) {
        const Complex reference = orbit[state->index].z;
        const Complex z = complex_plus(reference, state->delta_z);
        const Native norm = norm_of(z);
        if (orbit[state->index].exponent != 0 || !(norm <= bound) ||
            norm < REBASE_RATIO * norm_of(reference) ||
            norm_of(state->delta_z) < power_of_two(2 * UNSCALED_EXPONENT))
            break;
        if (grid.result != RESULT_COUNTS)
            state->derivative = multiply_add(complex_scaled(z, 2), state->derivative, right);
        state->delta_z = multiply_add(complex_plus(reference, z), state->delta_z, unscaled_delta_c);
        state->index += 1;
    }
    return budget;
}

/// A step or a BLA in any scale. `a` and `derivative_a` are in scale `a_exponent`.
///
///     delta_z    <- a delta_z + b delta_c
///     derivative <- derivative_a derivative + b grid.right
SHARED_FUNCTION void step_scaled(PixelState* state, PixelGrid grid, Complex delta_c, Complex a,
                                 Complex derivative_a, i32 a_exponent, Complex b, i32 b_exponent) {
    const i32 delta_exponent = larger(a_exponent + state->scale + exponent_of(state->delta_z),
                                      b_exponent + grid.exponent + exponent_of(delta_c));
    const i32 scale = delta_exponent > UNSCALED_EXPONENT ? 0 : delta_exponent;
    const Native delta_factor = power_of_two(a_exponent + state->scale - scale);
    const Complex b_scaled = complex_scaled(b, power_of_two(b_exponent + grid.exponent - scale));
    state->delta_z =
        multiply_add(a, complex_scaled(state->delta_z, delta_factor), complex_times(b_scaled, delta_c));
    if (grid.result != RESULT_COUNTS)
        state->derivative = multiply_add(derivative_a, complex_scaled(state->derivative, delta_factor),
                                         complex_times(b_scaled, grid.right));
    state->scale = scale;
}

/// Rebases the pixel to z, which is in scale `z_scale`. Returns whether its orbit has been there before, and
/// so is periodic.
SHARED_FUNCTION bool rebase(PixelState* state, Complex z, i32 z_scale) {
    const Complex gap =
        complex_plus(z, complex_scaled(state->saved, -power_of_two(state->saved_scale - z_scale)));
    const bool repeats = state->base != 0 && norm_of(gap) <= CYCLE_RATIO * norm_of(z);
    state->base += state->index;
    state->index = 0;
    if (state->base >= state->next_save) {
        state->saved = z;
        state->saved_scale = z_scale;
        state->next_save = state->base + state->base / 2;
    }
    const i32 scale = z_scale + exponent_of(z) > UNSCALED_EXPONENT ? 0 : z_scale;
    state->derivative = complex_scaled(state->derivative, power_of_two(state->scale - scale));
    state->delta_z = complex_scaled(z, power_of_two(z_scale - scale));
    state->scale = scale;
    return repeats;
}

/// Whether |z|^2 - |Z|^2, which is (Z + z) . delta_z in `scale`, takes |z|^2 beyond 4.
SHARED_FUNCTION bool has_escaped(OrbitPoint point, Complex sum, Complex delta_z, i32 scale) {
    const Real gain = plus(times(sum.re, delta_z.re), times(sum.im, delta_z.im));
    if (leading(gain) == 0 || scale + exponent_of_native(leading(gain)) < point.margin_exponent - 8)
        return leading(point.margin) < 0;
    if (scale + exponent_of_native(leading(gain)) > point.margin_exponent + 8) return leading(gain) > 0;
    return leading(minus(scaled(gain, power_of_two(scale - point.margin_exponent)), point.margin)) > 0;
}

/// Iterates a pixel for at most `budget` steps and BLAs. Returns whether it has finished and stored its
/// result.
SHARED_FUNCTION bool iterate_pixel(PixelState* state, PixelGrid grid, GLOBAL const OrbitPoint* orbit,
                                   GLOBAL const Bla* bla_table, Complex delta_c, u32 budget,
                                   GLOBAL u64* results, u32 pixel) {
    const Complex one = {real_of(1), real_of(0)};
    for (; budget != 0; --budget) {
        if (state->scale == 0) budget = step_unscaled(state, grid, orbit, delta_c, budget);
        const OrbitPoint point = orbit[state->index];
        const i32 delta_exponent = state->scale + exponent_of(state->delta_z);
        const i32 z_scale = larger(delta_exponent, point.exponent + exponent_of(point.z));
        const Complex reference = complex_scaled(point.z, power_of_two(point.exponent - z_scale));
        const Complex z =
            complex_plus(reference, complex_scaled(state->delta_z, power_of_two(state->scale - z_scale)));
        const Complex sum = complex_plus(reference, z);

        if (z_scale >= 0) {
            const Complex unscaled_z = complex_scaled(z, power_of_two(z_scale));
            if (norm_of(unscaled_z) > SMOOTH_RADIUS_SQUARED ||
                (grid.result == RESULT_COUNTS &&
                 has_escaped(point, sum, state->delta_z, z_scale + state->scale))) {
                store_escape(grid.result, results, pixel, state->base + state->index, grid.limit, unscaled_z,
                             complex_scaled(state->derivative, power_of_two(state->scale)));
                return true;
            }
        }
        if (state->index == grid.length || norm_of(z) < REBASE_RATIO * norm_of(reference) ||
            (point.exponent != 0 && norm_of(reference) < REBASE_RATIO)) {
            const bool repeats = rebase(state, z, z_scale);
            if (!repeats && state->base < grid.limit) continue;
            store_inside(grid.result, results, pixel, repeats ? NO_COUNT : grid.limit);
            return true;
        }

        u32 bla_index = 0;
        const u32 steps = find_bla(bla_table, state->index, grid.length, delta_exponent,
                                   grid.exponent + exponent_of(delta_c), &bla_index);
        if (steps != 0) {
            const Bla bla = bla_table[bla_index];
            step_scaled(state, grid, delta_c, bla.a, bla.a, bla.a_exponent, bla.b, bla.b_exponent);
            state->index += steps;
        } else {
            step_scaled(state, grid, delta_c, sum, complex_scaled(z, 2), z_scale, one, 0);
            state->index += 1;
        }
    }
    return false;
}

/// Gives every pixel of the tiles from `first_tile` on at most `budget` more steps and BLAs, and sets
/// `unfinished` if any needs more. The launch has a work-item for each pixel.
SHARED_FUNCTION void perturb_pixels(PixelGrid grid, u32 first_tile, u32 pixels, u32 is_fresh, u32 budget,
                                    GLOBAL const OrbitPoint* orbit, GLOBAL const Bla* bla_table,
                                    GLOBAL const Tile* tiles, GLOBAL PixelState* states, GLOBAL u64* results,
                                    GLOBAL u32* unfinished) {
    FOR_EACH_GLOBAL(item, pixels) {
        // Work-items that run in step take a compact patch, 8 pixels wide.
        const u32 x = item % 8 + item % TILE_PIXELS / 256 * 8;
        const u32 y = item / 8 % TILE_SIDE;
        const Tile tile = tiles[first_tile + item / TILE_PIXELS];
        const u32 pixel = (first_tile + item / TILE_PIXELS) * TILE_PIXELS + y * TILE_SIDE + x;
        const Complex delta_c = delta_c_of(grid, tile.column + x, tile.row + y);
        const Complex zero = {real_of(0), real_of(0)};
        PixelState state = {zero, zero, zero, 0, 0, grid.exponent, 0, 0, 0};
        if (is_fresh == 0) state = states[item];
        if (state.base == NO_COUNT) continue;

        if (is_fresh != 0 &&
            (tile.column + x >= grid.width || tile.row + y >= grid.height ||
             (grid.is_direct != 0 && in_main_bulbs(complex_scaled(delta_c, power_of_two(grid.exponent)))))) {
            store_inside(grid.result, results, pixel, NO_COUNT);
            states[item].base = NO_COUNT;
        } else if (iterate_pixel(&state, grid, orbit, bla_table, delta_c, budget, results, pixel)) {
            states[item].base = NO_COUNT;
        } else {
            states[item] = state;
            ATOMIC_EXCHANGE(unfinished, 1U);
        }
    }
}

#endif
