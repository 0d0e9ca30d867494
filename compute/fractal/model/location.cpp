#include "compute/fractal/model/location.hpp"

#include <algorithm>
#include <numbers>

namespace triptych::fractal {

std::complex<double> Location::in_plane(double right, double up) const {
    return std::polar(1.0, degrees * std::numbers::pi / 180) * std::complex(right, is_mirrored ? -up : up);
}

Location Location::panned(double right, double up) const {
    const long bits = 4L * centre_digits() + 64;
    const std::complex<double> offset = in_plane(right, up);
    return {re.plus(span.times(offset.real()), bits), im.plus(span.times(offset.imag()), bits), span, degrees,
            is_mirrored};
}

Location Location::zoomed(double factor, double right, double up) const {
    Location result = panned(right * (1 - factor), up * (1 - factor));
    result.span = span.times(factor);
    return result;
}

int Location::centre_digits() const {
    return 8 + static_cast<int>(std::max(0.0, -span.log10()));
}

double Location::min_span_in_doubles(u32 rows) const {
    // Orbits pass through values near 1 wherever c is, so small coordinates gain nothing.
    const double magnitude = std::max({1.0, fabs(re.to_double()), fabs(im.to_double())});
    return magnitude * 0x1p-51 * rows;
}

double Location::span_log2() const {
    return span.log10() * std::numbers::ln10 / std::numbers::ln2;
}

double Location::distance_to(const Location& other) const {
    return std::hypot(other.re.offset_from(re, span), other.im.offset_from(im, span));
}

}  // namespace triptych::fractal
