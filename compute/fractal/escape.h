// What every device agrees on about the Mandelbrot iteration.
#ifndef TRIPTYCH_FRACTAL_ESCAPE_H
#define TRIPTYCH_FRACTAL_ESCAPE_H

#include "compute/device/dialect.h"

BEGIN_SHARED_CODE(fractal)

/// The pixels of a picture in the complex plane. Row 0 is the top.
typedef struct {
    double centre_re, centre_im;
    double step;  ///< between pixels
    u64 max_iterations;
    u32 width, height;
} Raster;

/// Smooth counts follow an escaped orbit out to this |z|^2, for at most this many more iterations.
#define SMOOTH_RADIUS_SQUARED 65536.0
#define SMOOTH_EXTRA_ITERATIONS 64
/// The smooth count of a pixel that never escapes. Every other one is at least 0.
#define SMOOTH_INTERIOR (-1.0F)
/// Keeps rounding from calling a point inside that lies just outside a bulb.
#define BULB_MARGIN 1e-14

SHARED_FUNCTION double pixel_re(Raster raster, u32 column) {
    return raster.centre_re + raster.step * (column + 0.5 - 0.5 * raster.width);
}

SHARED_FUNCTION double pixel_im(Raster raster, u32 row) {
    return raster.centre_im + raster.step * (0.5 * raster.height - row - 0.5);
}

/// The main cardioid and the period-2 disc, in closed form.
SHARED_FUNCTION bool in_main_bulbs(double re, double im) {
    const double from_cusp = re - 0.25;
    const double q = from_cusp * from_cusp + im * im;
    const bool in_cardioid = q * (q + from_cusp) < 0.25 * (im * im) - BULB_MARGIN;
    const bool in_disc = (re + 1) * (re + 1) + im * im < 0.0625 - BULB_MARGIN;
    return in_cardioid || in_disc;
}

END_SHARED_CODE

#endif
