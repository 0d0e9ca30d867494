// The kernel of plain escape-time iteration in doubles.
#include "compute/fractal/engine/escape.h"

/// A pixel's progress between launches. `done` is FINISHED once its result is written.
typedef struct {
    double re, im;
    u64 done;
} Orbit;

#define FINISHED ((u64)1 << 63)
#define UNCHECKED_RUN 8U

SHARED_FUNCTION void iterate(Orbit* z, double c_re, double c_im) {
    const double product = z->re * z->im;
    z->re = (z->re * z->re - z->im * z->im) + c_re;
    z->im = (product + product) + c_im;
    z->done += 1;
}

SHARED_FUNCTION double radius_squared(Orbit z) {
    return z.re * z.re + z.im * z.im;
}

/// Iterates up to `until`, or to the first escape. An orbit that repeats exactly never escapes, and jumps to
/// the limit.
SHARED_FUNCTION Orbit iterate_until(Orbit z, double c_re, double c_im, u64 until, u64 limit) {
    Orbit saved = z;
    for (u32 run = 1; until - z.done >= UNCHECKED_RUN; ++run) {
        Orbit ahead = z;
        for (u32 i = 0; i < UNCHECKED_RUN; ++i) iterate(&ahead, c_re, c_im);
        if (!(radius_squared(ahead) <= 4.0)) break;  // also when it overflowed
        z = ahead;
        if (z.re == saved.re && z.im == saved.im) {
            z.done = limit;
            return z;
        }
        if ((run & (run - 1)) == 0) saved = z;
    }
    while (z.done < until && radius_squared(z) <= 4.0) iterate(&z, c_re, c_im);
    return z;
}

/// Takes the pixels `first_pixel` .. + `pixels` from iteration `start` to `until`, and counts the groups that
/// have work left. Results go to `counts` from 0.
KERNEL void escape(Raster raster, u32 first_pixel, u32 pixels, u64 start, u64 until, GLOBAL Orbit* orbits,
                   GLOBAL u64* counts, GLOBAL u32* unfinished) {
    LOCAL u32 group_unfinished;
    if (LOCAL_ID == 0) group_unfinished = 0;
    GROUP_BARRIER();

    FOR_EACH_GLOBAL(index, pixels) {
        Orbit z = {0.0, 0.0, 0};
        if (start != 0) z = orbits[index];
        if (z.done == FINISHED) continue;
        const u32 pixel = first_pixel + index;
        const double c_re = pixel_re(raster, pixel % raster.width);
        const double c_im = pixel_im(raster, pixel / raster.width);
        const Complex c = {c_re, c_im};
        if (start == 0 && in_main_bulbs(c)) {
            z.done = raster.max_iterations;
        } else {
            z = iterate_until(z, c_re, c_im, until, raster.max_iterations);
        }

        if (radius_squared(z) > 4.0 || z.done == raster.max_iterations) {
            counts[index] = z.done;
            z.done = FINISHED;
        } else {
            ATOMIC_EXCHANGE(&group_unfinished, 1U);
        }
        if (until != raster.max_iterations) orbits[index] = z;
    }

    GROUP_BARRIER();
    if (LOCAL_ID == 0 && group_unfinished != 0) ATOMIC_ADD(unfinished, 1U);
}
