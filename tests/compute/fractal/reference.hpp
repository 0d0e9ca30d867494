// An exact and slow Mandelbrot iteration for the engines to be compared with, and helpers for their tests.
#pragma once

#include "compute/fractal/engine/deep_zoom.hpp"

namespace triptych::fractal {

struct ExactEscape {
    u64 count = 0;
    double smooth = -1;
    double distance = 0;  ///< in pixels
};

/// The plain reference: one pixel's own orbit in MPFR, with no shortcut. `nudge` moves it right, in pixels.
ExactEscape exact_escape(const Picture& picture, u32 pixel, u64 limit, double nudge = 0);

inline bool never_cancels(double /*fraction*/) {
    return true;
}

inline Location location_of(const std::string& re, const std::string& im, const std::string& span) {
    return {BigReal::parse(re).value(), BigReal::parse(im).value(), BigReal::parse(span).value()};
}

inline std::vector<u64> counts_of(DeepZoom& deep_zoom, const Picture& picture, u64 limit) {
    std::vector<u64> counts(std::size_t{picture.width} * picture.height);
    deep_zoom.count_rows(picture, limit, 0, counts, never_cancels);
    return counts;
}

inline std::vector<u64> counts_of(Device& device, const Picture& picture, u64 limit) {
    DeepZoom deep_zoom(device);
    return counts_of(deep_zoom, picture, limit);
}

}  // namespace triptych::fractal
