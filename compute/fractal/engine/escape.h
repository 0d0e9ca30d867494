// The pixel grid of plain escape-time iteration in doubles, which host and kernels share.
#ifndef TRIPTYCH_FRACTAL_ESCAPE_H
#define TRIPTYCH_FRACTAL_ESCAPE_H

#include "compute/fractal/model/real.h"

BEGIN_SHARED_CODE(fractal)

/// The pixels of a picture in the complex plane. Row 0 is the top.
typedef struct {
    double centre_re, centre_im;
    double step;  ///< the distance between two pixels
    u64 max_iterations;
    u32 width, height;
} Raster;

SHARED_FUNCTION double pixel_re(Raster raster, u32 column) {
    return raster.centre_re + raster.step * (column + 0.5 - 0.5 * raster.width);
}

SHARED_FUNCTION double pixel_im(Raster raster, u32 row) {
    return raster.centre_im + raster.step * (0.5 * raster.height - row - 0.5);
}

END_SHARED_CODE

#endif
