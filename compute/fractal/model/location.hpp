// Where a view lies in the complex plane, at any depth.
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
    /// The angle from the real axis to the view's right, towards the imaginary axis.
    double degrees = 0;
    bool is_mirrored = false;  ///< before the rotation, the imaginary axis points down

    /// Converts an offset in the view to one in the complex plane, in spans.
    [[nodiscard]] std::complex<double> in_plane(double right, double up) const;

    [[nodiscard]] Location panned(double right, double up) const;
    /// Multiplies the span by `factor` and keeps the point at the offset where it is.
    [[nodiscard]] Location zoomed(double factor, double right, double up) const;

    [[nodiscard]] double span_log2() const;
    /// The distance from this centre to that of `other`, in spans; it may be infinite.
    [[nodiscard]] double distance_to(const Location& other) const;
    /// How many significant digits of the centre fix it to far less than a pixel.
    [[nodiscard]] int centre_digits() const;
    /// The smallest span at which doubles still tell `rows` rows of pixels apart.
    [[nodiscard]] double min_span_in_doubles(u32 rows) const;
};

}  // namespace triptych::fractal
