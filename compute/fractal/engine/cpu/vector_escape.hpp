// Plain escape-time iteration on the processor's vectors.
#pragma once

#include <span>

#include "compute/fractal/engine/escape.h"

namespace triptych::fractal {

/// A strip is a run of pixels in row order. This many keep their orbits in a core's first-level cache.
constexpr std::size_t max_strip_pixels = 1024;

/// Counts the pixels from `first_pixel` on. It runs on the calling thread, on the widest vectors that the
/// processor has.
void count_strip(const Raster& raster, u32 first_pixel, std::span<u64> counts);

}  // namespace triptych::fractal
