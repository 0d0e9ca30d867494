#pragma once

#include <complex>

#include "compute/fractal/model/big_real.hpp"
#include "compute/fractal/model/real.h"

namespace triptych::fractal {

/// A view of the complex plane. Offsets within it are in view heights from its centre, right and up.
struct Location {
    BigReal re;
    BigReal im;
    BigReal span{1, 64};  ///< the view's height
    /// By which the view's right is turned from the real axis, towards the imaginary one.
    double degrees = 0;
    bool is_mirrored = false;  ///< before the turn, the imaginary axis points down

    /// An offset in the view as one in the plane, in spans.
    [[nodiscard]] std::complex<double> in_plane(double right, double up) const;

    [[nodiscard]] Location panned(double right, double up) const;
    /// Multiplies the span by `factor` and keeps the point at the offset where it is.
    [[nodiscard]] Location zoomed(double factor, double right, double up) const;

    [[nodiscard]] double span_log2() const;
    /// From the centre to that of `other`, in spans; it may be infinite.
    [[nodiscard]] double distance_to(const Location& other) const;
    /// Significant digits of the centre that place it to far less than a pixel.
    [[nodiscard]] int centre_digits() const;
    /// The least span at which doubles still tell `rows` rows of pixels apart.
    [[nodiscard]] double least_span(u32 rows) const;
};

}  // namespace triptych::fractal
