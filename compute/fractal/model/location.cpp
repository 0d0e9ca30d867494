#include "compute/fractal/model/location.hpp"

#include <algorithm>
#include <numbers>

namespace triptych::fractal {

double least_stretch(const Skew& skew) {
    const auto [a, b, c, d] = skew;
    return 2 * fabs(a * d - b * c) / (std::hypot(a + d, c - b) + std::hypot(a - d, c + b));
}

std::complex<double> Location::in_plane(double right, double up) const {
    const std::complex<double> turned =
        std::polar(1.0, degrees * std::numbers::pi / 180) * std::complex(right, is_mirrored ? -up : up);
    return std::complex(skew[0], skew[2]) * turned.real() + std::complex(skew[1], skew[3]) * turned.imag();
}

std::complex<double> Location::in_view(std::complex<double> offset) const {
    const auto cross = [](std::complex<double> a, std::complex<double> b) {
        return (std::conj(a) * b).imag();
    };
    const std::complex<double> right = in_plane(1, 0);
    const std::complex<double> up = in_plane(0, 1);
    return std::complex(cross(offset, up), cross(right, offset)) / cross(right, up);
}

bool Location::has_axes_of(const Location& other) const {
    return degrees == other.degrees && is_mirrored == other.is_mirrored && skew == other.skew;
}

Location Location::panned(double right, double up) const {
    const long bits = 4L * centre_digits() + 64;
    const std::complex<double> offset = in_plane(right, up);
    return {re.plus(span.times(offset.real()), bits),
            im.plus(span.times(offset.imag()), bits),
            span,
            degrees,
            is_mirrored,
            skew};
}

Location Location::zoomed(double factor, double right, double up) const {
    Location result = panned(right * (1 - factor), up * (1 - factor));
    result.span = span.times(factor);
    return result;
}

int Location::centre_digits() const {
    return 8 + static_cast<int>(std::max(0.0, -span.log10() - std::log10(least_stretch(skew))));
}

double Location::min_span_in_doubles(u32 rows) const {
    // Orbits pass through values near 1 wherever c is, so small coordinates gain nothing.
    const double magnitude = std::max({1.0, fabs(re.to_double()), fabs(im.to_double())});
    return magnitude * 0x1p-51 * rows / least_stretch(skew);
}

double Location::span_log2() const {
    return span.log10() * std::numbers::ln10 / std::numbers::ln2;
}

double Location::distance_to(const Location& other) const {
    return std::hypot(other.re.offset_from(re, span), other.im.offset_from(im, span));
}

}  // namespace triptych::fractal
