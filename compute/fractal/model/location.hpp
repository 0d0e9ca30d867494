// Where a view lies in the complex plane, at any depth.
#pragma once

#include <array>
#include <complex>

#include "compute/fractal/model/big_real.hpp"
#include "compute/fractal/model/real.h"

namespace triptych::fractal {

/// [a, b, c, d] takes an offset u + iv to (a u + b v) + i (c u + d v).
using Skew = std::array<double, 4>;
inline constexpr Skew no_skew{1, 0, 0, 1};

/// The least factor by which a skew stretches an offset.
double least_stretch(const Skew& skew);

/// A view of the complex plane. Offsets within it are in view heights from its centre, right and up.
struct Location {
    BigReal re;
    BigReal im;
    BigReal span{1, 64};  ///< the view's height
    /// The angle from the real axis to the view's right, towards the imaginary axis.
    double degrees = 0;
    bool is_mirrored = false;  ///< before the rotation, the imaginary axis points down
    Skew skew = no_skew;       ///< it comes after the rotation

    /// Converts an offset in the view to one in the complex plane, in spans.
    [[nodiscard]] std::complex<double> in_plane(double right, double up) const;
    /// The inverse of `in_plane`: right and up, as the real and the imaginary part.
    [[nodiscard]] std::complex<double> in_view(std::complex<double> offset) const;
    /// Whether rotation, mirror and skew are the same.
    [[nodiscard]] bool has_axes_of(const Location& other) const;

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
