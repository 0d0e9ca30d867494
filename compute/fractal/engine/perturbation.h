// What every device agrees on about perturbation. Z is the orbit of a reference point C. A pixel is C + e,
// its orbit is z = Z + d, and a step is d <- (2 Z + d) d + e. When z comes much nearer to 0 than Z, or the
// stored orbit ends, the pixel is rebased: d <- z, at index 0, where Z is 0. So one reference serves every
// pixel.
//
// A number "in scale s" is stored divided by 2^s. Sizes are exponents of two.
#ifndef TRIPTYCH_FRACTAL_PERTURBATION_H
#define TRIPTYCH_FRACTAL_PERTURBATION_H

#include "compute/fractal/model/real.h"

BEGIN_SHARED_CODE(fractal)

#if !defined(__OPENCL_VERSION__) && !defined(__CUDACC__)
using std::fmin, std::hypot, std::log2;
#endif

/// Of the reference orbit.
typedef struct {
    Complex z;
    Real margin;   ///< 4 - |Z|^2 without cancellation, since next to c = -2 it decides the count
    i32 exponent;  ///< 0 unless Z is below TINY_SIZE
    i32 margin_exponent;
} Point;
#define TINY_SIZE (-30)

/// A run of steps in which d^2 is negligible, as one: d <- a d + b e. It holds while the sizes of d and e are
/// below their limits, which also keep it from passing an escape.
typedef struct {
    Complex a, b;
    i32 a_exponent, b_exponent;
    float d_limit, e_limit;
} Bla;
/// The steps of the shortest. A skip of level l has 2^l times as many, and starts 1 past a multiple of that.
#define SKIP_STEPS 4U
/// Skips form a binary tree in order, so that the table can grow at its end.
#define SKIP_PLACE(block, level) (2U * (block) + (1U << (level)) - 1U)

/// Pixels are traced, and stored, in square tiles of rows.
#define TILE_SIDE 32U
#define TILE_PIXELS 1024U
typedef struct {
    u32 column, row;  ///< of its top left pixel
} Tile;

/// What is stored of each pixel.
#define RESULT_COUNTS 0U    ///< a u64: exact, `limit` if undecided, NO_COUNT if the orbit is periodic
#define RESULT_SAMPLES 1U   ///< a Sample
#define RESULT_MEASURES 2U  ///< a Measure
#define NO_COUNT (~(u64)0)

typedef struct {
    float smooth_count;  ///< -1 inside the set
    /// Away from the set, as long as the estimated distance in pixels: the top halves of two floats, right
    /// above down. Never 0, which stands for "unknown".
    u32 outwards;
} Sample;

typedef struct {
    u64 count;       ///< until the smooth radius, or NO_COUNT
    float fraction;  ///< to add for the smooth count
    float distance;  ///< in pixels
} Measure;

/// The pixels of a picture, seen from the reference point.
typedef struct {
    Complex centre, right, down;  ///< e at the centre, and for each column and row, in scale `exponent`
    u64 limit;                    ///< of iterations
    i32 exponent;
    u32 width, height;
    u32 length;     ///< the last index of the orbit to use
    u32 result;     ///< one of RESULT_
    u32 is_direct;  ///< the reference point is 0, so e is c
} PixelGrid;

/// |z|^2 at which smooth counts and distances are taken.
#define SMOOTH_RADIUS_SQUARED 65536.0F
/// Above this |z|^2, rounding may hide an escape.
#define NEAR_ESCAPE 3.99999F
/// A pixel is rebased when |z|^2 is below |Z|^2 times this. Waiting so long loses at most ten bits, and
/// leaves long runs of plain steps.
#define REBASE_RATIO 0x1p-10F
/// An orbit that comes back to within this of its |z|^2 has been drawn into a cycle.
#define CYCLE_RATIO 0x1p-72F

/// In the sheet's scale. It is never 0, so d always has a size.
SHARED_FUNCTION Complex offset_of(PixelGrid grid, u32 column, u32 row) {
    const Real right = real_of((Rough)column + (Rough)0.5F * (1 - (Rough)grid.width));
    const Real down = real_of((Rough)row + (Rough)0.5F * (1 - (Rough)grid.height));
    Complex e = {plus(grid.centre.re, plus(times(grid.right.re, right), times(grid.down.re, down))),
                 plus(grid.centre.im, plus(times(grid.right.im, right), times(grid.down.im, down)))};
    if (rough(e.re) == 0 && rough(e.im) == 0) e.re = real_of((Rough)0x1p-40F);
    return e;
}

/// The steps of the longest skip from `index` that holds, or 0, and its place.
SHARED_FUNCTION u32 find_skip(GLOBAL const Bla* skips, u32 index, u32 length, i32 d_size, i32 e_size,
                              u32* place) {
    if (index % SKIP_STEPS != 1) return 0;
    const u32 block = index / SKIP_STEPS;
    u32 steps = 0;
    for (u32 level = 0; index + (SKIP_STEPS << level) <= length; ++level) {
        GLOBAL const Bla* skip = skips + SKIP_PLACE(block, level);
        if ((float)d_size >= skip->d_limit || (float)e_size >= skip->e_limit) break;
        *place = SKIP_PLACE(block, level);
        steps = SKIP_STEPS << level;
        if ((block >> level & 1U) != 0) break;
    }
    return steps;
}

SHARED_FUNCTION u32 top_half(float x) {
#if defined(__OPENCL_VERSION__)
    const u32 bits = as_uint(x);
#elif defined(__CUDACC__)
    const u32 bits = __float_as_uint(x);
#else
    const u32 bits = __builtin_bit_cast(u32, x);
#endif
    return (bits + 0x8000U) >> 16;
}

/// `count` is NO_COUNT or the limit.
SHARED_FUNCTION void store_inside(u32 result, GLOBAL u64* results, u32 pixel, u64 count) {
    if (result == RESULT_COUNTS) {
        results[pixel] = count;
    } else if (result == RESULT_SAMPLES) {
        const Sample sample = {-1.0F, 1};
        ((GLOBAL Sample*)results)[pixel] = sample;
    } else {
        const Measure measure = {NO_COUNT, 0.0F, 0.0F};
        ((GLOBAL Measure*)results)[pixel] = measure;
    }
}

/// `slope` is the derivative of z by the column.
SHARED_FUNCTION void store_escape(u32 result, GLOBAL u64* results, u32 pixel, u64 count, u64 limit, Complex z,
                                  Complex slope) {
    if (count > limit) {
        store_inside(result, results, pixel, limit);
        return;
    }
    if (result == RESULT_COUNTS) {
        results[pixel] = count;
        return;
    }
    const float bits = log2(fmin((float)norm_of(z), 1e38F));
    const float fraction = 2.0F - log2(bits);
    // The distance is |z| ln|z| / |slope|. A slope that overflowed means next to none.
    const float re = (float)rough(slope.re);
    const float im = (float)rough(slope.im);
    const float squared = re * re + im * im;
    const bool is_sound = squared > 1e-36F && squared < 1e36F;
    const float factor = 0.34657359F * bits / squared;
    const float right = is_sound ? factor * ((float)rough(z.re) * re + (float)rough(z.im) * im)
                                 : (squared < 1.0F ? 1e18F : 1e-18F);
    const float down = is_sound ? factor * ((float)rough(z.im) * re - (float)rough(z.re) * im) : 0.0F;
    if (result == RESULT_SAMPLES) {
        const float smooth = (float)count + fraction;
        const Sample sample = {smooth > 0.0F ? smooth : 0.0F, top_half(right) << 16 | top_half(down) | 1U};
        ((GLOBAL Sample*)results)[pixel] = sample;
    } else {
        const Measure measure = {count, fraction, hypot(right, down)};
        ((GLOBAL Measure*)results)[pixel] = measure;
    }
}

END_SHARED_CODE

#endif
